//! The memory limits of Linux control groups, of versions 1 and 2.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// What a process may use of the machine's `memory` and `swap`, with `/proc` and `/sys` in `root`.
///
/// Slurm and systemd set their limits on a group above the process's own, so every level counts.
pub(super) fn capacity(root: &Path, memory: u64, swap: u64) -> u64 {
    let groups = groups(root);
    let least = |files: &[&str], most: u64| {
        let paths = groups.iter().flat_map(|group| files.iter().map(|file| group.join(file)));
        // `max` is no number, and no limit.
        let limits = paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok());
        limits.fold(most, u64::min)
    };
    let memory = least(&["memory.max", "memory.limit_in_bytes"], memory);
    let both = memory.saturating_add(least(&["memory.swap.max"], swap));
    least(&["memory.memsw.limit_in_bytes"], both)
}

/// The folders of the process's group and of all that hold it.
fn groups(root: &Path) -> Vec<PathBuf> {
    let read = |file| fs::read_to_string(root.join(file)).unwrap_or_default();
    let (memberships, mounts) = (read("proc/self/cgroup"), read("proc/self/mountinfo"));
    let lists_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let folders = |mount: &str| {
        let (place, system) = mount.split_once(" - ")?;
        let is_version_2 = match system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => true,
            ["cgroup", _, options] if lists_memory(options) => false,
            _ => return None,
        };
        let own = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let is_it =
                if is_version_2 { controllers.is_empty() } else { lists_memory(controllers) };
            is_it.then_some(Path::new(group))
        })?;
        // A container mounts only its own part of the hierarchy.
        let mut fields = place.split(' ').skip(3);
        let (top, folder) = (fields.next()?, root.join(fields.next()?.trim_start_matches('/')));
        let below = own.strip_prefix(top).unwrap_or(Path::new(""));
        Some(below.ancestors().map(|group| folder.join(group)).collect::<Vec<_>>())
    };
    mounts.lines().filter_map(folders).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_2: &str = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

    /// The capacity on a mock machine with 1000 bytes of memory and 100 of swap.
    fn capacity_with(membership: &str, mounts: &str, limits: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/self/cgroup", membership);
        write("proc/self/mountinfo", mounts);
        limits.iter().for_each(|(file, text)| write(&format!("sys/fs/cgroup/{file}"), text));
        capacity(root.path(), 1000, 100)
    }

    #[test]
    fn the_tightest_level_of_version_2_counts() {
        let limits = [
            ("slurm/memory.max", "900"),
            ("slurm/job_7/memory.max", "300"),
            ("slurm/job_7/step_0/memory.max", "max"),
            ("slurm/job_7/step_0/memory.swap.max", "20"),
            ("slurm/job_8/memory.max", "5"),
        ];
        assert_eq!(capacity_with("0::/slurm/job_7/step_0/task_0", VERSION_2, &limits), 320);
        assert_eq!(capacity_with("0::/slurm", VERSION_2, &limits), 1000);
        assert_eq!(capacity_with("0::/", VERSION_2, &[("memory.max", "50")]), 150);
    }

    #[test]
    fn version_1_limits_memory_and_swap_together() {
        let mounts = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n\
                      40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory";
        let groups = "5:cpu:/other\n4:memory:/slurm/job_7/step_0\n0::/";
        let limits = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/other/memory.limit_in_bytes", "5"),
            ("memory/slurm/job_7/memory.limit_in_bytes", "300"),
            ("memory/slurm/job_7/memory.memsw.limit_in_bytes", "330"),
        ];
        assert_eq!(capacity_with(groups, mounts, &limits[..3]), 400);
        assert_eq!(capacity_with(groups, mounts, &limits), 330);
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_top() {
        let mount = "40 36 0:36 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory";
        let limits =
            [("memory/memory.limit_in_bytes", "500"), ("memory/job/memory.limit_in_bytes", "200")];
        assert_eq!(capacity_with("4:memory:/docker/abc", mount, &limits), 600);
        assert_eq!(capacity_with("4:memory:/docker/abc/job", mount, &limits), 300);
        assert_eq!(capacity_with("", "", &limits), 1100);
    }
}
