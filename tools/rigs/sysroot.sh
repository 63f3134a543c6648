# shellcheck shell=bash
# These functions unpack Debian packages for another machine into a folder, without installing them.

# Usage: foreign_apt FOLDER ARCHITECTURE PROGRAM [ARGUMENT]...
# Runs an apt program, and keeps its state in the folder. It takes the folder's sources.list, or else
# this system's sources.
foreign_apt() {
    local state=$1/apt architecture=$2 program=$3 sources=()
    [[ ! -f $1/sources.list ]] || sources=(-o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=/dev/null)
    shift 3
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    touch "$state/status"
    "$program" -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" \
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1 "${sources[@]}" "$@"
}

# Usage: make_sysroot FOLDER ARCHITECTURE PACKAGE...
make_sysroot() {
    local folder=$1 architecture=$2 package link
    shift 2
    [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
    echo "Fetching the $architecture packages"
    foreign_apt "$folder" "$architecture" apt-get -qq update
    foreign_apt "$folder" "$architecture" apt-get -qq -y --download-only --no-install-recommends \
        install "$@" >/dev/null
    for package in "$folder"/apt/archives/*.deb; do
        dpkg-deb -x "$package" "$folder"
        rm "$package"
    done
    # An absolute symbolic link would point outside the folder.
    find "$folder" -type l -lname '/*' | while read -r link; do
        ln -sfn "$folder$(readlink "$link")" "$link"
    done
    echo "$*" >"$folder/packages"
}

# Usage: fetch_source FOLDER PACKAGE
# Unpacks the source of a Debian package.
fetch_source() {
    local folder=$1 list
    [[ ! -d $folder/source ]] || return 0
    mkdir -p "$folder/lists"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        [[ ! -f $list ]] ||
            sed 's/^Types: deb$/Types: deb-src/; s/^deb /deb-src /' "$list" >"$folder/lists/${list##*/}"
    done
    local apt=(foreign_apt "$folder" all apt-get -qq -o Dir::Etc::SourceList=/dev/null
        -o "Dir::Etc::SourceParts=$folder/lists")
    "${apt[@]}" update 2>/dev/null
    (cd "$folder" && "${apt[@]}" source --download-only "$2" >/dev/null)
    dpkg-source -q -x "$folder"/*.dsc "$folder/source"
}

# Usage: unpack_package FOLDER PACKAGE
# Unpacks one package without its dependencies.
unpack_package() {
    local folder=$1 architecture
    [[ ! -d $folder/usr ]] || return 0
    architecture=$(dpkg --print-architecture)
    foreign_apt "$folder" "$architecture" apt-get -qq update
    (cd "$folder" && foreign_apt "$folder" "$architecture" apt-get -qq download "$2")
    dpkg-deb -x "$folder"/*.deb "$folder"
    rm -r "$folder"/*.deb "$folder/apt"
}
