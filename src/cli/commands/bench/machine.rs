//! Describes the computer that a benchmark ran on.

use std::env::consts::ARCH;
use std::process::Command;

pub struct Machine {
    pub cpu: String,
    /// Those available to this process.
    pub cores: usize,
    pub kernel: &'static str,
}

impl Machine {
    pub fn detect() -> Self {
        Self {
            cpu: cpu_name().filter(|name| !name.is_empty()).unwrap_or_else(|| ARCH.into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            kernel: sudoku_mill::vector_kernel(),
        }
    }
}

fn cpu_name() -> Option<String> {
    if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()
    } else if cfg!(target_os = "macos") {
        let answer =
            Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        Some(String::from_utf8_lossy(&answer.stdout).trim().into())
    } else {
        let cpus = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        let line = cpus.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().into())
    }
}

/// The CPU time that this process has used, where the system tells.
pub fn cpu_seconds() -> Option<f64> {
    #[cfg(unix)]
    let time = Some(rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime))
        .map(|time| time.tv_sec as f64 + time.tv_nsec as f64 / 1e9);
    #[cfg(not(unix))]
    let time = None;
    time
}
