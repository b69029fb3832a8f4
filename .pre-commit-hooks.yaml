- id: ompfront-check
  name: ompfront check
  description: Report errors and likely mistakes in OpenMP directives.
  entry: ompfront check
  language: golang
  files: &sources '(?i)\.(c|h|cc|cpp|cxx|c\+\+|hpp|hh|hxx|txx|tpp|ipp|inl|cu|cuh|hip|inc|f|for|ftn|f77|f90|f95|f03|f08|f18|fpp|fypp)$'
  require_serial: true
- id: ompfront-fmt
  name: ompfront fmt
  description: Format OpenMP directives, and nothing else.
  entry: ompfront fmt -w
  language: golang
  files: *sources
  require_serial: true
