//! HMMER's format and alignments: what is read is written, read back and searched with.
#![no_main]

use protmetric::{
    Run, Sequence,
    profile::{Format, Members, Profile, Settings},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut profiles = Profile::read(bytes).unwrap_or_default();
    if let Ok(Members::Aligned(families)) = Members::read(bytes) {
        families[0].write(Format::Fasta, Vec::new()).unwrap();
        assert!(families[0].logo().concat().iter().all(|letter| letter.1.is_finite()));
        profiles.push(Profile::new("fuzzed", &families[0]));
    }
    for profile in profiles {
        let mut text = Vec::new();
        profile.write(&mut text).unwrap();
        assert_eq!(Profile::read(&text[..]).unwrap()[0].states(), profile.states());

        let proteins = [Sequence::new(profile.consensus().repeat(2) + "XW*B").unwrap()];
        assert!(profile.scores(&proteins).unwrap()[0].is_finite());
        for hit in profile.search(&proteins, &Settings::default(), Run::new()).unwrap() {
            assert!(hit.evalue.is_finite() && hit.domains.iter().all(|x| x.bits.is_finite()));
        }
    }
});
