# Every key is described in docs/configuration.md.
data-dir: ${TANDEM_DATA_DIR:-../data}

http:
  address: ${TANDEM_HTTP_ADDRESS:-127.0.0.1}
  port: 8080

nodes:
  east:
    url: jdbc:postgresql://${EAST_HOST:-east}/shop
    user: ${EAST_USER:-tandem}
    password: ${EAST_PASSWORD}
  west:
    url: jdbc:postgresql://${WEST_HOST:-west}/shop
    user: ${WEST_USER:-tandem}
    password: ${WEST_PASSWORD}

jobs:
  shop:
    kind: replicate
    source: east # the first copy runs from source to target
    target: west
    bidirectional: true
    forward-ddl: true
    # tables: [orders, "item_*"]
    # exclude-tables: [sessions]
  # nightly:
  #   kind: copy
  #   source: east
  #   target: west
  #   tables: [orders]
  #   schemas: { public: { rename: archive } }
  #   existing-rows: replace
  #   schedule: "30 2 * * *"
