global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: teem
    authorization: {credentials_file: /run/secrets/admin_token}
    static_configs:
      - targets: ["meadow:8765", "cave:8765", "standby:8765"]
