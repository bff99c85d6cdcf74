# --as-user: an account with sudo, and a system Python that refuses pip (PEP 668).
useradd --create-home --shell /bin/bash --non-unique --uid 1000 reader
install -d -o reader -g reader /home/reader/work
printf '%s\n' 'reader ALL=(ALL:ALL) NOPASSWD:ALL' 'Defaults !fqdn' \
    'Defaults env_keep += "PIP_* UV_* npm_config_* *_proxy *_PROXY SSL_CERT_FILE *_CA_BUNDLE NODE_EXTRA_CA_CERTS"' \
    'Defaults env_keep += "GIT_SSL_CAINFO DEBIAN_FRONTEND"' >/etc/sudoers.d/reader
if command -v python3; then
    printf '[externally-managed]\nError=To install a Python package, create a virtual environment or use pipx.\n' \
        >"$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/EXTERNALLY-MANAGED"
fi
