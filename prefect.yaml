# What `firstrun serve` deploys. A flow that is not named here is deployed too, with the schedule that it declares.
name: firstrun

# The worker runs the installed package, so there is no code to pull.
pull: []

deployments:
  - name: nightly
    entrypoint: firstrun.deployments.nightly
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    concurrency_limit: 1
    work_pool:
      name: firstrun

  - name: compact
    entrypoint: firstrun.deployments.compact
    schedules:
      - cron: "0 12 * * 0"
        timezone: UTC
    work_pool:
      name: firstrun
