- id: curator-check
  name: curator check
  description: Verify the archive, the ledger and the summary, and look for secrets in lessons.
  entry: curator check
  language: python
  pass_filenames: false
  always_run: true
