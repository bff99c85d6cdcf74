"""Small git repositories."""

import os
import subprocess


def git(folder, *arguments, when="2021-06-01T12:00:00Z", author="Test <test@example.com>"):
    name, _, address = author.rstrip(">").partition(" <")
    fields = {"NAME": name, "EMAIL": address, "DATE": when}
    env = {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in fields.items()}
    env["PATH"] = os.environ["PATH"]
    done = subprocess.run(["git", *arguments], cwd=folder, env=env, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change the docs")
