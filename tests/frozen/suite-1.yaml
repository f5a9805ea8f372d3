baselines: expected
architectures: [x86_64, arm64]
policy: {thresholds: {shift: 0.2}}
x-common: &common {runs: 3, include: ["app.*"], exclude: "app.Log*"}
tests:
- <<: *common
  name: app
  record: [java, -cp, classes]
  args: [app.Main]
  tiered: true
  all_jvms: true
  env: {MODE: fast}
  cwd: work
  skip: [armhf]
  timeout: 90
  fail_on: [regression, change]
  policy: {accept: [{method: "app.Old.*", reason: on its way out}]}
  classpath: [classes]
  source_path: [src]
  variants:
  - {name: large, args: [--large], env: {SIZE: "9"}, runs: 1, skip: [x86]}
- {name: engine, run: [./engine, test.js]}
- {name: image, profile: [out/default.iprof]}
