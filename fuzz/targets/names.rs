//! Names of measures: each prints as it parses, and scores a pair or says why not.
#![no_main]

use protmetric::{Method, Sequence, go};

libfuzzer_sys::fuzz_target!(|name: &str| {
    if let Ok(method) = name.parse::<Method>() {
        assert_eq!(method.to_string().parse::<Method>().unwrap().to_string(), method.to_string());
        let (x, y) = (Sequence::new("CGWCAGT").unwrap(), Sequence::new("GWCGTAC").unwrap());
        assert!(!method.between(&x, &y).is_ok_and(f64::is_nan));
    }
    if let Ok(measure) = name.parse::<go::Measure>() {
        assert_eq!(
            measure.to_string().parse::<go::Measure>().unwrap().to_string(),
            measure.to_string()
        );
    }
});
