//! Reads the files of an earlier commit from git's objects, so that neither the work tree nor the index is touched.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use xpvet_model::FilePath;

use crate::{MAX_FILE_BYTES, read_text};

/// The name and text of each wanted file under `root` at `revision`. Links, and files that could not be read from
/// disk either, are left out.
pub(crate) fn read_tree(
    root: &Path,
    revision: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> io::Result<Vec<(FilePath, String)>> {
    let listing = git(root).args(["ls-tree", "-r", "-z", "--end-of-options", revision]).output().map_err(not_run)?;
    if !listing.status.success() {
        let said = String::from_utf8_lossy(&listing.stderr);
        let reason = said.lines().next().unwrap_or("git failed").trim_start_matches("fatal: ");
        return Err(io::Error::other(format!("git says: {reason}")));
    }
    let listing = String::from_utf8_lossy(&listing.stdout);
    let files: Vec<_> = listing.split('\0').filter_map(regular_file).filter(|(path, _)| is_wanted(path)).collect();
    let requests: String = files.iter().flat_map(|(_, id)| [id, "\n"]).collect();

    let mut batch = git(root);
    batch.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut batch = batch.spawn().map_err(not_run)?;
    let (mut input, output) = batch.stdin.take().zip(batch.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let texts = thread::scope(|scope| {
        // Git answers while it is asked, and either pipe may fill. A failure to ask shows as a missing answer.
        scope.spawn(move || input.write_all(requests.as_bytes()));
        let mut output = BufReader::new(output);
        let texts = files.iter().map(|(path, _)| Ok(read_blob(&mut output, path)?.map(|text| ((*path).into(), text))));
        texts.filter_map(Result::transpose).collect()
    });
    batch.wait()?;
    texts
}

fn git(root: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook's `GIT_DIR` would make git take `root` for the top of the work tree.
    git.current_dir(root).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    // A partial clone would otherwise download what it lacks.
    git.env("GIT_ALLOW_PROTOCOL", "");
    git
}

fn not_run(cause: io::Error) -> io::Error {
    io::Error::other(format!("git cannot be run: {cause}"))
}

/// The path and the object's id, from `MODE TYPE ID\tPATH`.
fn regular_file(entry: &str) -> Option<(&str, &str)> {
    let (about, path) = entry.split_once('\t')?;
    Some((path, about.strip_prefix("100")?.rsplit(' ').next()?))
}

/// One answer: `ID blob SIZE`, the content, and a line feed.
fn read_blob(output: &mut impl BufRead, path: &str) -> io::Result<Option<String>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or_else(|| io::Error::other(format!("this clone lacks the content of {path}")))?;
    let mut content = output.take(size);
    let text = (size <= MAX_FILE_BYTES).then(|| read_text(&mut content).ok()).flatten();
    io::copy(&mut content, &mut io::sink())?;
    output.read_exact(&mut [0])?;
    Ok(text)
}
