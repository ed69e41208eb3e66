- id: symbound
  name: symbound
  description: Check the algebra in the displays of LaTeX papers.
  entry: symbound check --quiet
  language: python
  files: \.tex$
  require_serial: true
