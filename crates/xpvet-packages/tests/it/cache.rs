use std::fs;

use rayon::prelude::*;

use crate::fixture::{Folder, GROUP, contents, crd, make_old};

const BOTH: &str = "Disk.size Table.rows";

fn warm() -> Folder {
    let folder = Folder::new();
    folder.write("a.yaml", crd(GROUP, "Disk", "size") + &crd(GROUP, "Table", "rows")).open();
    folder
}

#[test]
fn a_warm_store_does_not_read_its_files() {
    let folder = warm();
    let store = folder.open();
    fs::remove_dir_all(folder.path("schemas")).unwrap();
    assert_eq!(contents(&store), BOTH);
}

#[test]
fn follows_changed_added_and_removed_files() {
    let folder = warm();
    assert_eq!(contents(&folder.write("b.yaml", crd(GROUP, "User", "age")).open()), format!("{BOTH} User.age"));
    assert_eq!(contents(&folder.write("a.yaml", crd(GROUP, "Disk", "iops")).open()), "Disk.iops User.age");
    fs::remove_file(folder.path("schemas/b.yaml")).unwrap();
    assert_eq!(contents(&folder.open()), "Disk.iops");
}

#[test]
fn sees_quick_edits_that_keep_the_size() {
    let folder = warm();
    for field in ["aaaa", "bbbb", "cccc"] {
        fs::write(folder.path("schemas/a.yaml"), crd(GROUP, "Disk", field)).unwrap();
        assert_eq!(contents(&folder.open()), format!("Disk.{field}"));
    }
}

#[test]
fn a_renamed_file_keeps_its_pack_and_takes_its_new_name() {
    let folder = warm();
    fs::rename(folder.path("schemas/a.yaml"), folder.path("schemas/db@v2.0.0.yaml")).unwrap();
    assert_eq!(folder.open().kinds(GROUP)[0].origin.name, "db");
    assert_eq!(folder.packs().len(), 2);
}

#[test]
fn damage_at_any_byte_changes_no_answer() {
    let folder = warm();
    for path in folder.packs() {
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1 << (at % 8);
            for damaged in [&flipped[..], &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(contents(&folder.open()), BOTH, "byte {at}");
            }
        }
        fs::write(&path, "").unwrap();
        contents(&folder.open());
        assert_eq!(fs::read(&path).unwrap(), whole, "the pack is written anew");
    }
}

#[test]
fn a_cache_that_vanishes_is_rebuilt_while_threads_use_it() {
    let folder = warm();
    let store = folder.open();
    fs::remove_dir_all(folder.path("cache")).unwrap();
    (0..16).into_par_iter().for_each(|_| assert_eq!(contents(&store), BOTH));
}

#[test]
fn with_pack_and_file_both_gone_a_schema_is_unknown() {
    let folder = warm();
    let store = folder.open();
    store.kinds(GROUP);
    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("a.yaml", crd(GROUP, "Disk", "iops"));
    assert_eq!(contents(&store), "Disk Table");
}

#[test]
fn works_where_the_cache_cannot_be_written() {
    let folder = Folder::new();
    fs::write(folder.path("cache"), "a file, not a folder").unwrap();
    assert_eq!(contents(&folder.write("a.yaml", crd(GROUP, "Disk", "size")).open()), "Disk.size");
}

#[test]
fn concurrent_runs_share_a_cold_cache() {
    let folder = warm();
    fs::remove_dir_all(folder.path("cache")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(contents(&folder.open()), BOTH));
        }
    });
    assert_eq!(folder.packs().len(), 2);
}

#[test]
fn old_packs_are_removed() {
    let folder = warm();
    folder.write("a.yaml", crd(GROUP, "Disk", "iops")).open();
    assert_eq!(folder.packs().len(), 3);
    folder.packs().iter().for_each(|pack| make_old(pack));
    folder.write("a.yaml", crd(GROUP, "Disk", "throughput")).open();
    assert_eq!(folder.packs().len(), 2);
}
