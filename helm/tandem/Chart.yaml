apiVersion: v2
name: tandem
description: Keeps PostgreSQL, MySQL and MariaDB databases in step, schema changes included
type: application
version: 0.1.0
appVersion: "0.1.0-SNAPSHOT"
# Shares need a failure policy for each index of a Job.
kubeVersion: ">=1.29.0-0"
