- id: tfcheck
  name: tfcheck
  description: Checks that the machines in a root module's HCL will boot. Name other root modules in `args`.
  language: node
  entry: tfcheck
  args: [.]
  # A root module is checked whole, and any template or script in it may be user data.
  pass_filenames: false
  files: \.(tf|tofu|tfvars|tftpl|tpl|tmpl|json|ya?ml|cfg|sh|ign|bu)$
