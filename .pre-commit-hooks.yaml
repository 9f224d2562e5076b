- id: golrec-build
  name: golrec build
  description: Render the animations that are out of date.
  entry: golrec build --as-hook
  language: python
  pass_filenames: false
  always_run: true
- id: golrec-check
  name: golrec build --check
  description: Fail if an animation is out of date.
  entry: golrec build --as-hook --check
  language: python
  pass_filenames: false
  always_run: true
