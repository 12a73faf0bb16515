# Scrapes one member's node and executor, from their own machine.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tacit-node
    static_configs:
      - targets: ["127.0.0.1:9615"]
  - job_name: tacit-executor
    static_configs:
      - targets: ["127.0.0.1:9616"]
