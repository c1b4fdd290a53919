# Sourced by the scripts that build libraries from Debian's source packages. They set `work`, a
# folder under build/, and `configure`, the options for CMake. Nothing in the system changes.
root=$work/root
mkdir -p "$work"/apt/{lists,archives}/partial "$work/sources" "$root"/{include,lib,licences}

apt=(apt-get -qq -o Dir::State="$work/apt" -o Dir::Cache="$work/apt" -o Dir::Etc::sourceparts=-
    -o Dir::Etc::sourcelist="$work/apt/sources.list" -o APT::Sandbox::User="$(id -un)")
# The first of these that the mirror has a package's source for is taken.
release=$(source /etc/os-release && echo "$VERSION_CODENAME")
releases=("$release-security" "$release" trixie)
if [[ ! -f $work/apt/listed ]]; then
    {
        apt-get indextargets --format 'deb-src $(REPO_URI) $(CODENAME) main' 'Origin: Debian'
        apt-get indextargets --format 'deb-src $(REPO_URI) trixie main' 'Origin: Debian' "Codename: $release"
    } | sort -u >"$work/apt/sources.list"
    "${apt[@]}" update
    touch "$work/apt/listed"
fi

# library PACKAGE [OPTION...]: builds it as a static library into `root`, unless that has been done.
# A function called list_PACKAGE supplies the CMakeLists.txt of one that has none.
library() (
    name=$1
    [[ ! -f $root/licences/$name.txt ]] || return 0
    echo "dev: building $name" >&2
    cd "$work/sources"
    if [[ ! -d $name ]]; then
        for from in "${releases[@]}"; do
            if "${apt[@]}" source --download-only --only-source "$name/$from" &>"$name.log"; then break; fi
            rm -f "$name"_*
        done
        compgen -G "${name}_*.dsc" >/dev/null || { cat "$name.log" >&2 && exit 1; }
        dpkg-source --no-check -x "$name"_*.dsc "$name" >/dev/null
    fi
    if declare -F "list_$name" >/dev/null; then "list_$name" >"$name/CMakeLists.txt"; fi
    {
        cmake -S "$name" -B "$name-build" -G Ninja -DCMAKE_INSTALL_PREFIX="$root" \
            -DCMAKE_PREFIX_PATH="$root" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${configure[@]}" "${@:2}" &&
            cmake --build "$name-build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target install
    } >"$name.log" 2>&1 || { tail -n 40 "$name.log" >&2 && exit 1; }
    cp "$name/debian/copyright" "$root/licences/$name.txt"
)

list_giflib() {
    echo 'project(gif C)
add_library(gif dgif_lib.c egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c quantize.c)
install(TARGETS gif)
install(FILES gif_lib.h TYPE INCLUDE)'
}
list_libdeflate() {
    echo 'project(deflate C)
file(GLOB sources lib/*.c lib/x86/*.c)
add_library(deflate ${sources})
target_include_directories(deflate PRIVATE .)
install(TARGETS deflate)
install(FILES libdeflate.h TYPE INCLUDE)
file(WRITE ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig/libdeflate.pc
     "Name: libdeflate\nDescription:\nVersion: 1\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -ldeflate\n")'
}

# headers PACKAGE...: copies installed libraries that are headers alone, and so the same on every system.
headers() {
    local package file
    for package; do
        [[ ! -f $root/licences/$package.txt ]] || continue
        dpkg --listfiles "$package" | grep -E '^/usr/include/|\.cmake$' | while read -r file; do
            [[ -d $file ]] || install -D -m 644 "$file" "$root/${file#/usr/}"
        done
        cp "/usr/share/doc/$package/copyright" "$root/licences/$package.txt"
    done
    find "$root" -name '*.cmake' -exec sed -i "s|\"/usr|\"$root|g" {} +
}
