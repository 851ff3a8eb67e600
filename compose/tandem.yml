data-dir: /var/lib/tandem
http: { address: 0.0.0.0, port: 8080 }

nodes:
  east: { url: "postgres://east:5432/shop", user: tandem, password: "${DB_PASSWORD}" }
  west: { url: "mysql://west:3306/shop", user: tandem, password: "${DB_PASSWORD}" }

jobs:
  shop: { source: east, target: west, bidirectional: true }
  audit: { kind: compare, source: east, target: west, schedule: "*/10 * * * *" }
