//! Sequences held in memory, to a tree.

use protmetric::{Method, Sequence, trees::Builder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let names = ["alpha", "H-Ras", "beta", "Rap1"];
    let sequences = [
        Sequence::new("MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF")?,
        Sequence::new("MTEYKLVVVGAGGVGKSALTIQLIQNHFVDEYDPTIEDSYRKQVVID")?,
        Sequence::new("MVHLTPEEKSAVTALWGKVNVDEVGGEALGRLLVVYPWTQRFFESF")?,
        Sequence::new("MREYKLVVLGSGGVGKSALTVQFVQGIFVEKYDPTIEDSYRKQVEVD")?,
    ];
    let method: Method = "divergence".parse()?;
    let tree = Builder::new(&method, &sequences, &names).tree()?;
    assert_eq!(tree.robinson_foulds(&"((alpha,beta),(H-Ras,Rap1));".parse()?)?.distance(), 0);
    println!("{tree}");
    Ok(())
}
