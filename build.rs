fn main() {
    // These are embedded in the binary, and `include_dir!` cannot tell Cargo so.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=examples/class");
    let target = |name| std::env::var(name).unwrap_or_default();
    if target("CARGO_CFG_TARGET_OS") != "linux"
        || !["x86_64", "aarch64"].contains(&&*target("CARGO_CFG_TARGET_ARCH"))
    {
        println!(
            "cargo::error=judge runs on 64-bit Linux only, as its sandbox is made of Linux features. \
             On Windows, build it inside WSL2; on macOS, inside Docker."
        );
    }
}
