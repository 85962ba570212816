/** @param {{outline: import("../../core/workspace.js").Outline, variable: string, onVariable: (name: string) => void}} props */
export const Editor = (props) => props && null;
export const SaveMenu = () => null;
