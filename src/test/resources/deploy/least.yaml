image: { repository: example.test/tandem }
existingSecrets: [logins]
config:
  nodes:
    east: { url: "${EAST_URL}", user: "${DB_USER}", password: "${DB_PASSWORD}" }
    west: { url: "${WEST_URL}", user: "${DB_USER}", password: "${DB_PASSWORD}" }
  jobs:
    shop: { source: east, target: west, bidirectional: true, tables: [item] }
