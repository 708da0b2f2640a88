- id: curator-check
  name: curator check
  description: Verify the archive, the ledger and the summary, and look for secrets in lessons.
  entry: curator check
  language: python
  pass_filenames: false
  always_run: true
- id: curator-lint
  name: curator lint
  description: Find new code that repeats a lesson's mistake. Only an enforced check fails.
  entry: curator lint
  args: [--uncommitted]
  language: python
  types: [text]
  require_serial: true
  verbose: true # or the warnings of a hook that passes would be hidden
