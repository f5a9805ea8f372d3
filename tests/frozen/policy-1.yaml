thresholds: {min_samples: 500, shift: 0.2, type_share: 0.02, dead_arm_hits: 50, method_share: 0.05, hotness_factor: 3}
methods:
- {method: "app.Cache.*", shift: 0.5}
accept:
- method: "app.Main.draw(app.Shape[])void"
  kind: morphism
  severity: regression
  op: "invokeinterface app.Shape.area"
  index: 40
  reason: plug-ins add shapes
