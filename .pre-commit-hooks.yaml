- id: workdoc
  name: workdoc check
  description: Fails while a plan has an open fork, a contradiction or another warning.
  entry: workdoc check
  language: python
  types: [markdown]
