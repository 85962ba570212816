variables:
  rain: {states: [yes, no], table: [0.2, 0.8]}
  wet:
    states: [yes, no]
    parents: [rain]
    table: {yes: [0.9, 0.1], no: [0.1, 0.9]}
