//! What every example does with the files that it reads and writes.

use std::{fs, io::Read};

use crate::common::{Folder, example, refusal, run};

const FAMILIES: &str = "examples/data/families.fasta";
const THREE: &str = ">a\nMKVLAAGIVGLLLAQ\n>b\nMKILAAGLVGLILAE\n>c\nGSHMTEYKLVVVGAG\n";

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let folder = Folder::new();
    let (fasta, figure) = (folder.file("x.fa", THREE), folder.path("z"));
    let respelt = folder.path("./x.fa");
    for (name, arguments) in [
        ("compare", &[&fasta, "-o", &respelt][..]),
        ("compare", &[FAMILIES, "--against", &fasta, "-o", &fasta]),
        ("classify", &["train", &fasta, "--model", &fasta]),
        ("classify", &["predict", FAMILIES, "--model", &fasta, "-o", &fasta]),
        ("tree", &[&fasta, "--plot", &figure, "-o", &figure]),
        ("tree", &[&fasta, "--plot", &figure, "--heat-map", &figure]),
        ("evaluate", &[&fasta, "--reduce", "0.4", "--representatives", &fasta]),
    ] {
        let message = refusal(name, arguments);
        assert!(message.contains("the same file"), "{message}");
    }
    assert_eq!(fs::read_to_string(&fasta).unwrap(), THREE);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);

    // Nor does a file whose name the program makes up.
    let ids = folder.file("m.npy.ids", "c\na\n");
    let message = refusal("compare", &[&fasta, "--ids", &ids, "-o", &folder.path("m.npy")]);
    assert!(message.contains("is also --ids"), "{message}");
    assert_eq!(fs::read_to_string(&ids).unwrap(), "c\na\n");
}

#[test]
fn an_output_is_what_its_name_says() {
    let folder = Folder::new();
    let fasta = folder.file("x.fa", THREE);
    let written = |name| {
        run("compare", &[&fasta, "--measure", "cos.2", "-o", &folder.path(name)]);
        let mut bytes = Vec::new();
        protmetric::io::open(folder.path(name)).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    };
    assert!(written("m.NPY.gz").starts_with(b"\x93NUMPY"));
    assert!(fs::read(folder.path("m.NPY.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(fs::read_to_string(folder.path("m.NPY.gz.ids")).unwrap(), "a\nb\nc\n");
    assert!(written("m.phy").trim_ascii_start().starts_with(b"3\n"));

    for (name, flags, output, cause) in [
        ("compare", &["--top", "1"][..], "hits.npy", "a list is tsv"),
        ("compare", &["--within", "30", "--clusters"], "clusters.npy.gz", "a list is tsv"),
        ("compare", &[], "m.xlsx", "not written as .xlsx"),
        ("compare", &[], "m.tsv.zst", "only gzip"),
        ("tree", &[], "tree.npy", "not written as .npy"),
    ] {
        let message = refusal(name, &[&[&fasta, "-o", &folder.path(output)], flags].concat());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_no_sequence_is_left_out_and_named() {
    let folder = Folder::new();
    let others = ">gone\nSequence unavailable\n>ss_pred\nCCHHHHEEEC\n>stop\nMKV.LAAG.IV.\n";
    let printed = run("compare", &[&folder.file("x.fa", [THREE, others].concat())]);
    assert_eq!(printed.rows()[0], ["id", "a", "b", "c", "stop"]);
    assert!(printed.notes.contains("not a sequence: gone, ss_pred"), "{}", printed.notes);
    assert!(printed.notes.contains("2 '.' were dropped"), "{}", printed.notes);
}

#[test]
fn an_escape_in_an_id_stays_text() {
    let folder = Folder::new();
    let fasta = folder.file("x.fa", THREE.replace('>', ">x\x1b[2J") + ">short\x1b]0;title\x07\n");
    for name in ["compare", "tree"] {
        let printed = run(name, &[&fasta]);
        assert!(["x␛[2Ja", "x␛[2Jb"].iter().all(|id| printed.out.contains(id)), "{printed:?}");
        assert!(printed.notes.contains("short␛]0;title␇"), "{printed:?}");
    }
    assert!(refusal("compare", &["no\x1b[2Jfile"]).contains("no␛[2Jfile"));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        io::Write,
        process::{Command, Stdio},
    };

    use super::*;

    #[test]
    fn redirected_streams_are_written_through_and_guarded() {
        let folder = Folder::new();
        let (fasta, log) = (folder.file("x.fa", THREE), folder.file("log", "earlier\n"));
        let append = |path| fs::File::options().append(true).open(path).unwrap();
        let mut command = example("compare", &[&fasta, "-o", "/proc/self/fd/1"]);
        assert!(command.stdout(append(&log)).status().unwrap().success());
        assert!(fs::read_to_string(&log).unwrap().starts_with("earlier\nid\ta\tb\tc\n"));

        let mut command = example("compare", &["-", "-o", &fasta]);
        assert!(!command.stdin(fs::File::open(&fasta).unwrap()).output().unwrap().status.success());
        let mut command = example("compare", &[&fasta]);
        assert!(!command.stdout(append(&fasta)).output().unwrap().status.success());
        assert_eq!(fs::read_to_string(&fasta).unwrap(), THREE);
    }

    #[test]
    fn a_killed_program_leaves_nothing() {
        let folder = Folder::new();
        let mut command = example("compare", &["-", "-o", &folder.path("m.tsv")]);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the program has begun to read, which it does with its output open.
        let mut input = child.stdin.take().unwrap();
        input.write_all(THREE.repeat(10_000).as_bytes()).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
    }

    #[test]
    fn input_past_the_address_space_is_refused() {
        // Cargo itself would not fit under the limit, so it only builds the program.
        run("compare", &["--help"]);
        let program = std::env::current_exe().unwrap().with_file_name("../examples/compare");
        let script = "yes \"$1\" | head -c 1000000000 | (ulimit -v 300000; \"$0\" - --threads 1)";
        let mut command = Command::new("sh");
        let output = command.args(["-c", script]).arg(program).arg(THREE).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("too large"), "{message}");
    }
}

#[test]
fn a_threshold_outside_a_functional_measures_range_is_refused() {
    let go = ["--ontology", "examples/data/go-function.obo"];
    let flags = ["--annotations", "examples/data/human.gaf", "--measure", "lin", "--within", "30"];
    for name in ["function", "universe"] {
        assert!(refusal(name, &[&go[..], &flags].concat()).contains("from 0 to 1"));
    }
}
