-- The image has made the user, and granted it everything on shop.
GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX ON tandem.* TO tandem;
GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO tandem;
