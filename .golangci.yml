version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, usetesting, wastedassign]
  settings:
    misspell:
      mode: restricted
    staticcheck:
      dot-import-whitelist: [github.com/lncast/lncast/autograd]
