use std::fs;
use std::path::PathBuf;

use super::Rig;

impl Rig {
    fn cached(&self, folder: &str) -> Vec<PathBuf> {
        fs::read_dir(self.project.cache().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

const DAMAGES: [fn(&mut Vec<u8>); 3] = [
    Vec::clear,
    |bytes| bytes.truncate(bytes.len() - 3),
    |bytes| {
        let middle = bytes.len() / 2;
        bytes[middle..].iter_mut().for_each(|byte| *byte ^= 1);
    },
];

fn spoil(paths: &[PathBuf], damage: fn(&mut Vec<u8>)) {
    for path in paths {
        let mut bytes = fs::read(path).unwrap();
        damage(&mut bytes);
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_damaged_index_is_rebuilt_offline() {
    for damage in DAMAGES {
        let rig = Rig::new();
        rig.fetch("");
        rig.registry.requests();
        spoil(&rig.cached("schemas-v4"), damage);
        rig.assert_judged_by("v1.0.0");
        assert!(rig.registry.requests().is_empty());
    }
}

#[test]
fn a_damaged_download_is_not_used_and_the_next_fetch_replaces_it() {
    for (damage, ending) in DAMAGES.into_iter().flat_map(|damage| [(damage, "gz"), (damage, "choice")]) {
        let rig = Rig::new();
        rig.fetch("");
        let mut files = rig.cached("packages-v1");
        files.retain(|path| path.extension().unwrap() == ending);
        spoil(&files, damage);
        fs::remove_dir_all(rig.project.cache().join("schemas-v4")).unwrap();
        assert_eq!(rig.judge(), None);
        rig.fetch("");
        rig.assert_judged_by("v1.0.0");
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let rig = Rig::new();
    fs::write(rig.project.cache().join("packages-v1"), "").unwrap();
    rig.assert_fetch_fails("cannot write to");
}

#[test]
fn runs_may_share_the_cache() {
    let rig = Rig::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                rig.fetch("--update");
                rig.assert_judged_by("v1.0.0");
            });
        }
    });
    assert_eq!(rig.cached("packages-v1").len(), 2);
}
