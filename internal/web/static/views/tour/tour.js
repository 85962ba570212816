export const Tour = () => null;
export const TourButton = () => null;
