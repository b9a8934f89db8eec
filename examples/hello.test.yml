# The test cases of hello.yml. They need no cloud account.
#
#   rostf test examples/hello.yml
#   rostf test examples/hello.yml --branches
cases:
  two servers by default:
    expect:
      outputs:
        greeting: Hello from test
        server_names: {$length: 2}
        admin_password: '******'
      resources:
        random_pet.server: {prefix: web-dev}
        random_password.admin: {length: 20}

  production needs a spare server:
    parameters: {stage: prod, servers: 1}
    expect:
      error: {rule: ProductionHasASpare}

  adding a server changes nothing else:
    parameters: {stage: prod}
    steps:
      - parameters: {servers: 2}
      - parameters: {servers: 3}
        expect:
          changes:
            create:
              - random_pet.server[2]
          resources:
            random_pet.server: 3
