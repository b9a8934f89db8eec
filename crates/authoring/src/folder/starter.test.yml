# `rostf test` deploys each case to a temporary stack. It needs no cloud account.
cases:
  default values:
    expect:
      outputs:
        name: {$matches: '^dev-\w+-\w+$'}

  a new stage replaces the name:
    steps:
      - parameters: {stage: dev}
      - parameters: {stage: prod}
        expect:
          changes:
            replace: [random_pet.name]
          resources:
            random_pet.name: {prefix: prod}

  an unknown stage is refused:
    parameters: {stage: staging}
    expect:
      error: {rule: value-invalid}
