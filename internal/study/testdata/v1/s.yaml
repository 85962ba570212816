command: infer rain.yaml -e wet={wet}
grid:
  wet: [yes, no]
  tolerance: 0.05
participants: 2
