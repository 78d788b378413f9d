//! `vectorise --model` and `--measure esm`, on a tiny random model.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::Path,
};

use crate::common::{Folder, example, refusal, run};
use protmetric::embed::tiny;

const FASTA: &str =
    ">a x\nMKVLAAGIVG\n>blank x\nXXX\n>b x\nMKILAAGLVG\n>c y\nWWHHPPC\n>d y\nWWHPPCC\n";

fn model(folder: &Folder) -> String {
    tiny::write(Path::new(&folder.path("tiny")), 0).unwrap();
    folder.path("tiny")
}

#[test]
fn stored_vectors_give_the_scores_of_the_measure() {
    let folder = Folder::new();
    let (fasta, model, npy) = (folder.file("x.fa", FASTA), model(&folder), folder.path("x.npy"));
    let printed = run("vectorise", &[&fasta, "--model", &model, "-o", &npy]);
    assert!(printed.notes.contains("left out 1") && printed.notes.contains("blank"));
    assert_eq!(fs::read_to_string(format!("{npy}.ids")).unwrap(), "a\nb\nc\nd\n");

    let measure = format!("esm:{model}");
    assert_eq!(
        run("compare", &["--vectors", &npy]).out,
        run("compare", &[&fasta, "--measure", &measure]).out
    );
    let nearest = run("compare", &[&fasta, "--measure", &measure, "--top", "1"]);
    assert_eq!(Vec::from_iter(nearest.rows()[1..].iter().map(|row| row[1])), ["b", "a", "d", "c"]);
    assert!(run("evaluate", &[&fasta, "--measure", &measure]).out.contains("1.0"));

    assert!(refusal("vectorise", &[&fasta, "--model", &model]).contains(".npy"));
    assert!(refusal("vectorise", &[&fasta, "--model", "esm.9m", "-o", &npy]).contains("esm.8m"));
}

/// Serves a model's two files as the hub would, but breaks off in the first try at its weights.
fn flaky_hub(model: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (number, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let file = request[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
            let body = fs::read(Path::new(&model).join(file)).unwrap();
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            let sent = if number == 1 { &body[..1000] } else { &body };
            stream.write_all(&[head.as_bytes(), sent].concat()).unwrap();
        }
    });
    address
}

#[test]
fn weights_are_downloaded_whole_and_once_and_offline_the_error_says_what_to_fetch() {
    let folder = Folder::new();
    let (fasta, hub) = (folder.file("x.fa", FASTA), flaky_hub(model(&folder)));
    let embed = |offline: &str| {
        let mut command =
            example("vectorise", &[&fasta, "--model", "esm.8m", "-o", &folder.path("x.npy")]);
        command.env("HF_HUB_CACHE", folder.path("cache")).env("HF_ENDPOINT", &hub);
        let output = command.env("HF_HUB_OFFLINE", offline).env("NO_PROXY", "*").output().unwrap();
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    };
    assert!(embed("1").unwrap_err().contains("https://huggingface.co/facebook/esm2_t6_8M_UR50D"));
    assert!(embed("0").unwrap_err().contains("cannot be downloaded"));
    assert_eq!([embed("0"), embed("1")], [Ok(()), Ok(())]);
}
