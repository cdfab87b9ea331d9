# shellcheck shell=bash
# Finds a JDK 25. Sourced by the launcher and by ./build.

# Succeeds if $1 is the home of a JDK 25 or later. Reading its release file is far quicker than starting it.
is_jdk() {
    local line
    [[ -x $1/bin/java && -r $1/release ]] || return 1
    while IFS= read -r line; do
        if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
            ((BASH_REMATCH[1] >= 25))
            return
        fi
    done <"$1/release"
    return 1
}

# Sets $jdk to the first suitable home: JAVA_HOME, the java on PATH, then the places that installers use.
find_jdk() {
    local java
    jdk=${JAVA_HOME:-}
    is_jdk "$jdk" && return
    if java=$(command -v java) && java=$(readlink -f "$java"); then
        jdk=${java%/bin/java}
        is_jdk "$jdk" && return
    fi
    for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* "${CONDA_PREFIX:-/opt/conda}/lib/jvm" \
        ~/.sdkman/candidates/java/* ~/.jdks/* ~/.local/share/mise/installs/java/* ~/.asdf/installs/java/* \
        {~,}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        is_jdk "$jdk" && return
    done
    cat >&2 <<'END'
tessera: no JDK 25 was found. Install one, or set JAVA_HOME to one that you have.
  Debian 13, Ubuntu:  apt install openjdk-25-jdk-headless
  Fedora, RHEL:       dnf install java-25-openjdk-devel
  macOS:              brew install openjdk@25
  without root:       unpack a JDK 25 from https://adoptium.net and set JAVA_HOME
END
    return 1
}
