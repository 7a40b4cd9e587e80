//! The `adjutant` command.

/// A battle is many small tables, and the system's allocator takes a quarter of the time over them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    adjutant::cli::run()
}
