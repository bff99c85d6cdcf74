from firstrun import output, settings


def command(as_json: output.JsonFlag = False) -> int:
    """Check Python, git, disk space, the engine, the image, the indexes and each configured service."""
    from pipelines.doctor import machine, services

    context = settings.context()
    findings = [*machine.check(context), *services.check(context)]
    healthy = all(finding.state != "fault" for finding in findings)
    if as_json:
        output.print_json({"ok": healthy, "checks": findings})
    else:
        for finding in findings:
            remedy = f"\n{'':<23}{finding.remedy}" if finding.remedy else ""
            output.say(f"{finding.state:<9}{finding.name:<14}{finding.detail}{remedy}")
    return int(not healthy)
