//! How English is spelled.

use std::{collections::HashMap, sync::LazyLock};

use super::{
    Word,
    languages::LATIN,
    rules::{Accent, Rules, sounds},
};
use crate::speech::phone::{Phone, Sound};

/// Words that only join others, and are not stressed.
const LITTLE_WORDS: &str = "
    a=@ an=@n the=D@ and=@nd or=or but=b^t if=if as=as at=at by=baY for=for from=fr^m in=in into=intu of=@v on=An to=tu
    with=wiD than=D@n that=Dat then=Den so=soW i=aY me=mI my=maY you=yu your=yor he=hI him=him his=his she=SI her=hR
    it=it its=its we=wI us=^s our=ar they=DeY them=Dem their=Der there=Der am=am is=is are=ar was=w@s were=wR be=bI
    been=bin do=du does=d^s did=did have=hav has=has had=had will=wil would=wud shall=Sal should=Sud can=k@n could=kud
    may=meY must=m^st some=s^m &=@nd";

/// Common words that break the rules. A regular ending may follow each.
const IRREGULAR_WORDS: &str = "
    %=pRs'ent above=@b^v again=@gen against=@genst ago=@goW alive=@laYv almost=olmoWst already=olr'edI also=olsoW
    although=olD'oW among=@m^n another=@n^DR answer=ansR any=enI anyone=enIw^n area=erI@ aunt=ant bear=ber
    beautiful=byut@f@l beauty=byutI because=b@k^s become=b@k^m being=bIin beyond=bI'And blood=bl^d bomb=bAm both=boWT
    bowl=boWl break=breYk broad=brod brother=br^DR build=bild built=bilt bury=berI business=bisn@s busy=bisI buy=baY
    can't=kant captain=kapt@n certain=sRt@n character=ker@ktR child=tSaYld climb=klaYm colonel=kRn@l color=k^lR
    colour=k^lR comb=koWm come=k^m comfort=k^mfRt company=k^mp@nI cost=kAst cough=kof country=k^ntrI couple=k^p@l
    courage=kR@dS cousin=k^s@n cover=k^vR create=krI'eYt danger=deYndSR dead=ded debt=det doing=duin don't=doWnt
    done=d^n door=dor double=d^b@l doubt=daWt dr=dAktR earth=RT eleven=@lev@n empty=emptI enemy=en@mI engine=endS@n
    enough=@n^f even=Iv@n evening=Ivnin ever=evR every=evrI everyone=evrIw^n evil=Iv@l eye=aY father=faDR flood=fl^d
    floor=flor forever=f@revR forget=fRg'et forgive=fRg'iv forgot=f@rgAt four=for friend=frend front=fr^nt get=get
    gift=gift girl=gRl give=giv given=giv@n gone=gAn great=greYt guy=gaY half=haf having=havin heard=hRd heart=hart
    height=haYt hello=hel'oW here=hir hero=hIroW hmm=hm honest=An@st honor=AnR honour=AnR hour=aWR how=haW
    however=haW'evR hundred=h^ndr@d idea=aYd'I@ instead=@nsted iron=aYRn island=aYl@nd journey=dSRnI key=kI laugh=laf
    listen=lis@n live=liv lose=lus lost=lAst love=l^v machine=m@SIn many=menI maybe=meYbI minute=min@t mirror=mirR
    mistake=m@steYk mm=m money=m^nI month=m^nT move=muv mr=mistR mrs=mis@s ms=mis never=nevR none=n^n nothing=n^Tin
    now=naW ocean=oWS@n often=of@n oh=oW ok=oWk'eY okay=oWk'eY once=w^ns one=w^n only=oWnlI open=oWp@n other=^DR own=oWn
    people=pIp@l perhaps=pRh'aps police=p@lIs pretty=pritI promise=prAm@s prove=pruv put=put quiet=kwaY@t ready=redI
    remove=r@muv river=rivR rough=r^f said=sed says=ses second=sek@nd secret=sIkr@t seven=sev@n shh=S shoe=Su
    shoulder=SoWldR soldier=soWldSR someone=s^mw^n son=s^n sorry=sArI soul=soWl st=seYnt study=st^dI sugar=SugR sure=Sur
    swear=swer sword=sord these=DIs this=Dis those=DoWs though=DoW through=Tru thus=D^s today=t@deY together=t@geDR
    tomb=tum tomorrow=t@mAroW tongue=t^n tonight=t@naYt touch=t^tS tough=t^f toward=t@word trouble=tr^b@l truth=truT
    two=tu understand=^ndRst'and until=@ntil upon=@pAn very=verI water=wotR weapon=wep@n wear=wer what=w^t
    whatever=w^t'evR where=wer who=hu whole=hoWl whom=hum whose=hus wind=wind within=wiD'in without=wiD'aWt wolf=wulf
    wolves=wulvs woman=wum@n women=wim@n won't=woWnt won=w^n wonder=w^ndR wound=wund yeah=ya yes=yes young=y^n youth=yuT
    zero=sIroW";

/// Each with what it may have taken off the word before it, and its own sounds.
const ENDINGS: [(&str, &str, &str); 22] = [
    ("'s", "", "s"),
    ("'ll", "", "l"),
    ("'d", "", "d"),
    ("'ve", "", "v"),
    ("'re", "", "r"),
    ("'m", "", "m"),
    ("n't", "", "nt"),
    ("s", "", "s"),
    ("ed", "", "d"),
    ("ed", "e", "d"),
    ("ied", "y", "d"),
    ("ies", "y", "s"),
    ("ing", "", "in"),
    ("ing", "e", "in"),
    ("er", "", "R"),
    ("est", "", "@st"),
    ("ly", "", "lI"),
    ("ful", "", "f@l"),
    ("ous", "", "@s"),
    ("thing", "", "Tin"),
    ("body", "", "bAdI"),
    ("where", "", "wer"),
];

const RULES: &str = "
    #[a]bo=@ #[a]wa=@ #[a]lo=@ #[a]li=@ #[a]ro=@ #[a]cr=@ #[a]gr=@ #[a]fr=@ #[a]he=@ #[a]sl=@ #[a]ma=@ #[a]mo=@
    #[a]par=@ #[a]lar=@ #[a]si=@ #[a]vo=@ #[a]ppe=@ #[a]ppr=@ #[a]tt=@ #[a]cco=@ #[a]rri=@ #[a]llo=@ #[a]ss=@ augh=o
    au=o aw=o air=er ai=eY ay=eY [are]#=er [ar]_=er w[ar]=or qu[ar]=or [arr]=er [ar]V=er *C[ar]#=R *C[ar]d#=R ar=ar
    [all]#=ol [all]s#=ol [all]_=ol alk=ok [alm]=am #[al]C=ol [al]t=ol [a]nge=eY [a]ste#=eY [a]nging=eY [a]tion=eY
    *C[a]ble=@ [a]ble=eY *C[age]#=@dS *C[age]s#=@dS@ [a]ture=eY [a]tie=eY [a]Cen#=eY [a]Cor=eY [a]Cous=eY #[a]dv=@
    #[a]dm=@ #[a]ff=@ #[a]cce=@ #[a]nno=@ [a]x=a [a]C_=eY #C[a]Cy#=eY w[a]s=A w[a]t=A w[a]n=A *[a]#=@ a=a

    #[be]tt=be #[be]ll=be #[be]ne=be #[be]Ce#=bI #[be]C*=b@ m[b]#= m[b]s#= b=b

    #[con]sta=kAn #[con]C*=k@n #[com]mon=kAm #[com]m*=k@m #[com]p*=k@m [ch]r=k s[ch]=k ch=tS ck=k *[ci]a=<S *[ci]ou=<S
    *[ci]en=<S [cc]E=ks [c]E=s c=k

    #[de]CV=d@ #[de]sC*=d@ #[de]Cr=d@ #[dis]tan=dis #[dis]*=d@s dg=dS d=d

    #[ex]tra#=eks #[ex]*=@ks #[en]ter=en #[e]ff*=@ #[e]qui=@ #[e]le=@ #[em]C*=@m #[en]C*=@n #[e]sc=@ *t[ed]#=@d
    *d[ed]#=@d *C[ed]#=d *s[es]#=@s *c[es]#=@s *g[es]#=@s *x[es]#=@s *z[es]#=@s *ch[es]#=@s *sh[es]#=@s *C[e]s#= *[e]#=
    [e]#=I *C[e]ly#= *C[e]ful= *C[e]less= *C[e]ment= *C[e]ness= *[e]'= eau=oW [ear]n=R [ear]th=R [ear]ch=R #[ear]l=R
    ear=ir [eer]=ir [ea]lth=e [ea]ther=e [ea]sure=e h[ea]v=e [ea]sant=e [ea]dy=e h[ea]d=e r[ea]d=e [ea]th#=e [ea]nt=e
    ea=I ee=I eigh=eY ei=I *C[ey]=I ey=eY ew=u eu=u [ere]#=ir [err]=er *[er]=R [er]V=er er=R [e]Ce#='I [e]Cely='I
    [e]Cal=I [e]o=I e=e

    *[ful]=f@l f=f

    #[gh]=g gh= #[gn]=n [gn]#=n [gue]#=g [gu]V=g gg=g #[g]et=g #[g]i=g #be[g]i=g [g]E=dS g=g

    V[h]#= V[h]C= h=h

    igh=aY iew=yu #[in]ter=in #[in]C*=@n #[im]p*=@m *C[ied]#=Id [i]gns#=aY [i]gned=aY [i]nde=aY [i]nding=aY sc[ie]=aY@
    *C[ine]#=in *l[ion]=<y@n *n[ion]=<y@n *g[ion]=<@n #C[i]Cal=aY #C[i]Cen=aY [i]gn#=aY [i]nd#=aY [i]nds#=aY [i]ld#=aY
    #C[ie]#=aY #C[ie]C#=aY #CC[ie]s#=aY #CC[ie]d#=aY [ie]r#=I@ ie=I [ir]_=aYR [ir]V=ir ir=R *C[ic]#=<ik *C[ic]s#=<ik
    *C[ical]=<ik@l *C[ity]#=<@tI *C[ities]#=<@tIs *C[ive]=iv #adv[ice]=aYs *C[ice]#=@s [ique]='Ik *C[i]a=<I *C[i]o=<I
    [i]a=aY [i]o=aY [i]C_=aY [i]#=I i=i

    j=dS #[k]n= k=k

    ll=l C[le]#=@l C[le]s#=@l C[le]d#=@l *[less]#=l@s l=l *[ment]=m@nt m[n]#= m=m

    *[ness]#=n@s [ng]#=n [ng]s#=n [ng]ing=n [ng]ly=n [ng]t=n #[no]body=noW n=n

    ough=o [o]ing=oW kn[ow]=oW gr[ow]n=oW sh[ow]n=oW hr[ow]n=oW l[ow]er=oW l[ow]ly=oW #[o]bC=@ #[o]cc=@ #[o]pp=@
    #C[o]Cal=oW [o]ble=oW [o]lls=oW [o]lled=oW [oo]r=u oo=u [oa]r=o oa=oW oi=oY oy=oY [oe]#=oW [oe]s#=oW *C[our]=R
    our=or *[ous]=@s [ou]p=u ou=aW [ow]n=aW [ow]d=aW [ow]er=aW [ow]l=aW c[ow]=aW ow=oW w[or]=R *C[or]#=R *C[or]s#=R
    or=or [o]ld=oW [o]lt=oW [o]ll#=oW [o]st#=oW [o]ther=^ [o]C_=oW [o]Cen=oW [o]tion=oW [o]#=oW [o]i=oW o=A

    #[pre]se=pre #[pre]CV=pr@ #[pro]ba=prA #[pro]per=prA #[pro]CV=pr@ #[per]f=p@r #[per]c=p@r ph=f #[p]s= #[p]n= p=p
    [que]#=k qu=kw q=k

    #[re]CV=r@ #[re]sp=r@ #[re]Cl=r@ #[re]Cr=r@ #[re]qu=r@ rh=r r=r

    #[some]*=s^m *[self]=s'elf *[selves]=s'elvs #[su]pper=s^ #[su]pp=s@ #[su]cc=s@ #[sur]*=s@r sh=S *[ssion]=<S@n
    *[sion]=<S@n *[sure]=SR *[ssure]=SR [su]al=Su [sc]E=s s=s

    *[tion]=<S@n *[ti]a=<S *[ti]ou=<S *[ti]en=<S *[ture]=tSR tch=tS s[t]le= V[th]er=D [th]e#=D th=T t=t

    #[un]der=^n #[un]i=yun #[un]*=@n [ur]_=ur [ur]V=ur ur=R [ue]=u ui=u p[u]ll=u f[u]ll=u b[u]ll=u p[u]sh=u b[u]sh=u
    #[u]CV=yu m[u]CV=yu c[u]CV=yu f[u]CV=yu h[u]CV=yu p[u]CV=yu [u]CV=u [u]V=u [u]#=u u=^

    v=v #[wr]=r wh=w w=w #[x]=s x=ks

    #[y]V=y *f[y]#=aY *[y]#=I [y]#=aY [y]C_=aY [y]ing=aY [y]V=y y=i z=s";

static SPELLING: LazyLock<Rules> = LazyLock::new(|| Rules::new(&[RULES, LATIN]));

/// Each word's sounds, and whether it is a little one.
static LISTED: LazyLock<HashMap<&str, (&str, bool)>> = LazyLock::new(|| {
    let entries = |table: &'static str, is_little| {
        let pairs = table.split_whitespace().filter_map(|entry| entry.split_once('='));
        pairs.map(move |(word, sounds)| (word, (sounds, is_little)))
    };
    entries(LITTLE_WORDS, true).chain(entries(IRREGULAR_WORDS, false)).collect()
});

pub(super) fn is_listed(word: &str) -> bool {
    LISTED.contains_key(word)
}

fn listed(word: &str) -> Option<(Vec<Sound>, bool)> {
    let with_ending = |(ending, dropped, added): &(&str, &str, &str)| {
        let (symbols, is_little) =
            LISTED.get(&*format!("{}{dropped}", word.strip_suffix(ending)?))?;
        // "Thing" is not "the" with an ending.
        let is_possible = !is_little || ending.contains('\'');
        is_possible.then(|| (sounds(&format!("{symbols}{added}")), *is_little && *ending != "n't"))
    };
    let whole = LISTED.get(word).map(|(symbols, is_little)| (sounds(symbols), *is_little));
    whole.or_else(|| ENDINGS.iter().find_map(with_ending))
}

/// A short vowel that is not stressed fades to a schwa.
fn reduce(sounds: &mut [Sound]) {
    for nth in 0..sounds.len() {
        let next = sounds.get(nth + 1).map(|it| it.phone);
        let is_short = matches!(sounds[nth].phone, Phone::Aa | Phone::Aw | Phone::E | Phone::Uh)
            && !matches!(next, Some(Phone::FrontGlide | Phone::RoundGlide));
        if is_short && !sounds[nth].is_stressed {
            sounds[nth].phone = Phone::Schwa;
        }
    }
}

pub(super) fn word(letters: &str) -> Word {
    let known = listed(letters);
    let is_by_rule = known.is_none();
    let (mut sounds, is_little) = known.unwrap_or_else(|| (SPELLING.read(letters), false));
    if !is_little {
        Accent::First.place(&mut sounds);
    }
    if is_by_rule {
        reduce(&mut sounds);
    }
    Word::new(sounds, is_little)
}
