//! A scratch folder, and the time and memory of commands that run in it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::Result;

/// Commands are repeated for about this long, within the bounds below.
const PATIENCE: Duration = Duration::from_secs(3);
const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 50;

pub(crate) struct Bench {
    folder: TempDir,
}

impl Bench {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()? })
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result {
        let path = self.path(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, content)?)
    }

    /// Its proxy is a closed port, so that no peer can reach a registry.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("XPVET_CACHE_DIR", self.path("cache"));
        command.envs(["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, "http://127.0.0.1:1"))).env("NO_PROXY", "");
        command
    }

    pub(crate) fn xpvet(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_xpvet"))
    }

    pub(crate) fn check<'a>(&self, root: &Path, schemas: impl IntoIterator<Item = &'a PathBuf>) -> Command {
        let mut command = self.xpvet();
        command.args(["check", "--format", "short", "--root"]).args([root, root]);
        command.args(schemas.into_iter().flat_map(|path| ["--schemas".as_ref(), path.as_os_str()]));
        command
    }

    /// The peak resident memory in megabytes, as GNU `time` gives it.
    pub(crate) fn megabytes(&self, command: &Command) -> Result<f64> {
        let mut timed = self.command("time");
        timed.args(["--quiet", "--format=%M", "--output=peak"]).arg(command.get_program()).args(command.get_args());
        once(&mut timed)?;
        Ok(fs::read_to_string(self.path("peak"))?.trim().parse::<f64>()? / 1024.0)
    }
}

/// The median milliseconds of each command, after one run that warms the caches.
pub(crate) fn medians(commands: &mut [Command]) -> Result<Vec<f64>> {
    commands.iter_mut().try_for_each(|command| once(command).map(drop))?;
    let (mut samples, started) = (vec![Vec::new(); commands.len()], Instant::now());
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && started.elapsed() > PATIENCE {
            break;
        }
        for (command, times) in commands.iter_mut().zip(&mut samples) {
            times.push(once(command)?);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Status 1 stands for findings. Any higher one is a run that failed, whose time would mean nothing.
fn once(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    match status.map_err(|cause| format!("{}: {cause}", command.get_program().display()))?.code() {
        Some(0 | 1) => Ok(started.elapsed().as_secs_f64() * 1000.0),
        code => Err(format!("{command:?} ended with {code:?}").into()),
    }
}

/// The closing line of a command's output, which shows that it did the work.
pub(crate) fn summary(command: &mut Command, start: &str) -> Result<String> {
    let output = String::from_utf8(command.stdout(Stdio::piped()).output()?.stdout)?;
    let line = output.lines().rfind(|line| line.starts_with(start));
    Ok(line.ok_or_else(|| format!("{} printed no summary", command.get_program().display()))?.to_owned())
}

pub(crate) fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}
