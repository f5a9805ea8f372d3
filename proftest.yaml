# The project's own suite. `make check-suite` builds the examples and runs it.
baselines: baselines
architectures: [amd64, arm64, arm]
time: 0 # the examples are too short to time
tests:
- name: tolls
  record: [java, -cp, build/examples, Tolls]
  budget: 2%
  include: ["Tolls*"]
  source_path: examples
- name: tokens
  fail_on: [regression, change, improvement]
  record: [java, -cp, build/examples, Tokens]
  runs: 2
  include: ["Tokens*"]
  source_path: examples
  variants:
  - {name: digits, args: [digits], runs: 1}
- name: checksum
  record: [java, -cp, build/examples, Checksum]
  budget: 2%
  include: ["Checksum*"]
  source_path: examples
- name: engine # TOY_ENGINE names a cross-built one, with its emulator
  run: [sh, -c, '${TOY_ENGINE:-build/toy_engine} "$@"', engine]
  variants:
  - {name: warm, args: [warm]}
- name: merged
  profile: [examples/first-run.prof, examples/second-run.prof]
