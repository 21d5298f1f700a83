"""Lines of text as they stand in and around schemes, marked up with `_{subscripts}` and `^{superscripts}`."""

import re
import string
from collections.abc import Callable
from random import Random


def _words(text: str) -> list[str]:
    """A list written with spaces between its entries, and `~` for a space inside one."""
    return [word.replace("~", " ") for word in text.split()]


def _formulas(text: str) -> list[str]:
    """As `_words`, with the counts that follow a letter or a bracket lowered."""
    return [re.sub(r"(?<=[A-Za-z)\]])(\d+)", r"_{\1}", word) for word in _words(text)]


REAGENTS = _formulas("""
    NaH KH NaOH KOH LiOH CsOH Ba(OH)2 K2CO3 Cs2CO3 Na2CO3 Li2CO3 Ag2CO3 NaHCO3 KHCO3 K3PO4 K2HPO4 NaH2PO4 KOAc NaOAc
    CsOAc AgOAc NH4OAc NaOMe NaOEt KOt-Bu t-BuOK NaO^{t}Bu KO^{t}Bu LiOtBu n-BuLi nBuLi ^{n}BuLi s-BuLi t-BuLi MeLi
    PhLi LDA LiHMDS NaHMDS KHMDS LHMDS LiTMP Et3N NEt3 TEA DIPEA DIEA i-Pr2NEt ^{i}Pr2NEt iPr2NH Et2NH DBU DBN DABCO
    DMAP NMM TMEDA HMPA DMPU pyridine Py 2,6-lutidine imidazole piperidine morpholine pyrrolidine collidine NH3 NH4Cl
    NH4OH NH2OH·HCl N2H4·H2O H2NNH2 MeNH2 BnNH2 Me2NH RNH2 ArNH2 HCl HBr HI HF H2SO4 HNO3 H3PO4 HClO4 AcOH HOAc TFA
    TfOH TsOH p-TsOH·H2O PTSA PPTS CSA MsOH HCO2H HCOOH PivOH CF3CO2H CH3COOH HBF4 PPA BF3·OEt2 BF3·Et2O BCl3 BBr3
    B(C6F5)3 AlCl3 AlMe3 Et2AlCl TiCl4 Ti(Oi-Pr)4 SnCl4 SnCl2 ZnCl2 ZnBr2 Et2Zn FeCl3 FeCl2 InCl3 MgBr2 MgSO4 CeCl3·7H2O
    Sc(OTf)3 Yb(OTf)3 Bi(OTf)3 In(OTf)3 Zn(OTf)2 Cu(OTf)2 AgOTf AgSbF6 AgBF4 AgNO3 Ag2O AgNTf2 LiCl LiBr NaCl NaI KI
    CsF KF TBAF TBAI TBAB Bu4NI n-Bu4NBF4 HF·py NaBH4 LiBH4 NaBH3CN NaBH(OAc)3 LiAlH4 LAH DIBAL DIBAL-H Red-Al
    L-Selectride BH3·THF BH3·SMe2 9-BBN HBpin B2pin2 B2(pin)2 B(OMe)3 Et3SiH PhSiH3 Bu3SnH (TMS)3SiH SmI2 Zn Mg Fe Na Li
    Mn H2 O2 O3 N2 Ar CO CO2 I2 Br2 Cl2 S8 air Pd/C Pd(OH)2/C PtO2 Raney~Ni Rh/Al2O3 PCC PDC DMP IBX TEMPO TPAP NMO OsO4
    K2OsO4 NaIO4 KMnO4 MnO2 CrO3 SeO2 DDQ CAN Oxone m-CPBA mCPBA H2O2 TBHP t-BuOOH DTBP NaOCl NaClO2 K2S2O8 (NH4)2S2O8
    PhI(OAc)2 PIDA PIFA Pb(OAc)4 Mn(OAc)3 (COCl)2 SOCl2 SO2Cl2 POCl3 PCl3 PCl5 PBr3 P2O5 NBS NCS NIS NFSI Selectfluor
    DAST CBr4 CCl4 PPh3 Ph3P PCy3 P(t-Bu)3 P(OEt)3 PBu3 DEAD DIAD AIBN BPO DCC DIC EDC EDCI EDC·HCl HOBt HOAt HATU HBTU
    PyBOP CDI T3P Boc2O (Boc)2O Ac2O Tf2O TFAA AcCl BzCl PivCl CbzCl FmocCl TsCl MsCl NsCl TBSCl TBDMSCl TBDPSCl TIPSCl
    TMSCl TESCl TBSOTf TMSOTf TIPSOTf MOMCl SEMCl PMBCl TrCl BnBr BnCl MeI CH3I EtI EtBr Me2SO4 CH2N2 TMSCHN2 CH2I2 DHP
    ClCO2Et ClCO2Me ClCH2COCl BrCH2CO2Et PhNTf2 NaN3 TMSN3 DPPA NaCN KCN TMSCN Zn(CN)2 CuCN TMSCF3 NaNO2 t-BuONO CS2
    MeMgBr EtMgBr PhMgBr i-PrMgCl RMgX Ph3P=CH2 Ph3PCH3Br HCHO (CH2O)n PhCHO ArCHO RCHO RCOCl ROH R-X ArI ArBr Ar-X
    ArB(OH)2 PhB(OH)2 HC(OMe)3 Me2S Na2S2O3 Na2SO4 NaHSO3 PhSH PhSeCl SiO2 Al2O3 H2O D2O NADH NADPH ATP FAD lipase
    Pd(OAc)2 Pd(PPh3)4 Pd2(dba)3 Pd(dba)2 PdCl2 PdCl2(PPh3)2 Pd(dppf)Cl2 Pd(TFA)2 [Pd(allyl)Cl]2 PdCl2(MeCN)2 CuI CuCl
    CuBr CuCl2 CuBr2 Cu(OAc)2 CuSO4·5H2O Cu2O Cu(MeCN)4PF6 CuTC Ni(cod)2 Ni(COD)2 NiCl2·glyme NiBr2 Ni(acac)2
    CoCl2 Co(acac)2 Co2(CO)8 Fe(acac)3 Mo(CO)6 [Rh(cod)Cl]2 Rh2(OAc)4 [Cp*RhCl2]2 RhCl(PPh3)3 [Ir(cod)OMe]2 Ir(ppy)3
    fac-Ir(ppy)3 [Cp*IrCl2]2 Ru(bpy)3Cl2 RuCl3 [Ru(p-cymene)Cl2]2 Ph3PAuCl IPrAuNTf2 AuCl3 PtCl2 Cp2ZrHCl Cp2TiCl2 Re2O7
    Grubbs~II Hoveyda-Grubbs 4CzIPN Eosin~Y Hantzsch~ester XPhos SPhos RuPhos BrettPhos Xantphos DavePhos (R)-BINAP
    (S)-BINOL (R)-SEGPHOS dppf dppe dppp dppb dtbbpy bpy 1,10-phen IMes·HCl L-proline (−)-sparteine 18-crown-6 NHC
    [Pd] [Cu] [Rh] [Ni] [Au] [Ir] [O] [H] base acid ligand oxidant additive catalyst cat. photocatalyst Lewis~acid""")
SOLVENTS = _formulas("""
    THF DMF DMSO DCM CH2Cl2 CHCl3 CDCl3 DCE 1,2-DCE ClCH2CH2Cl MeCN CH3CN ACN MeOH CH3OH EtOH i-PrOH iPrOH IPA t-BuOH
    n-BuOH t-AmOH H2O Et2O ether MTBE TBME CPME DME dioxane 1,4-dioxane 2-MeTHF toluene Toluene PhMe PhCH3 benzene PhH
    C6H6 C6D6 PhCl PhCF3 xylene p-xylene mesitylene hexane n-heptane pentane cyclohexane EtOAc AcOEt acetone DMA DMAc
    NMP HFIP TFE MeNO2 AcOH pyridine water buffer neat solvent""")
GROUPS = _formulas("""
    H H H Me Me Et Pr n-Pr i-Pr iPr ^{i}Pr Bu n-Bu nBu t-Bu tBu ^{t}Bu i-Bu Cy Ph Ph Bn Ar F Cl Br I OH OMe OEt OBn OAc
    OTf OTBS OPh SMe SPh NH2 NMe2 NHAc NHBoc NO2 CN CF3 OCF3 CH3 OCH3 C2H5 C6H5 C6F5 n-C5H11 C6H13 CO2Me CO2Et CO2H
    COOH CHO COMe Ac Bz Boc Cbz Ts Ms Ns TMS TBS TIPS PMB PMP MOM Bpin SO2Ph CH2OH CH2Ph CH2CH2Ph (CH2)3Cl CH=CH2 allyl
    vinyl alkyl aryl 1-naphthyl 2-naphthyl 2-furyl 2-thienyl 3-pyridyl cyclopropyl p-Tol Mes O S NH NMe NTs CH2 N CH""")
_RING_GROUPS = _formulas("Me MeO OMe F Cl Br I CF3 NO2 O2N CN NC t-Bu Ph OH CO2Me Me2N CH3 CH3O")
_ELEMENTS = _words("""
    H Li B C N O F Na Mg Al Si P S Cl K Ca Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Y Zr Mo Ru Rh Pd Ag In Sn Sb Te I
    Cs La Ce Sm Yb W Re Os Ir Pt Au Hg Tl Pb Bi""")
_TREATMENTS = _words("""
    rt r.t. RT reflux Δ hν heat overnight MW μW blue~LEDs 450~nm 390~nm UV dark sealed~tube 4~Å~MS 3Å~M.S. MS~4A then
    work-up one-pot in~situ standard~conditions conditions quant. slow fast steps 2~steps 3~steps ref.~12 SET HAT −H^{+}
    +H^{+} −H_{2}O -CO_{2} −N_{2} +e^{−} H_{3}O^{+} OH^{−} [3,3] [4+2] [2~+~2] 5-exo-dig 6π S_{N}2 S_{N}Ar path~a Path~B
    oxidative~addition reductive~elimination transmetalation β-H~elimination migratory~insertion ligand~exchange
    C–H~activation cyclization hydrolysis oxidation reduction deprotection isomerization tautomerization undivided~cell
    no~reaction not~observed gram~scale this~work This~work: Previous~work: major minor racemic recrystallization""")
_HEADINGS = _words("""
    entry Entry yield Yield yield~(%) Yield~[%] ee~(%) ee dr d.r. er conv.~(%) time~(h) t~(h) T~(°C) temp~(°C) solvent
    Solvent base Base catalyst Catalyst ligand Ligand additive oxidant substrate Substrate product Product compound R
    R^{1} R^{2} R^{3} Ar X n equiv mol~% ratio E/Z α:β deviation~from~standard~conditions IC_{50}~(μM) λ_{max}~(nm)""")
_PROSE = _words("""
    the the the the of of of and and in in to to a a with with was was were is are for for by on at as from that this
    these which we be been has have not also then after under using via between both each all only when however thus
    reaction reactions synthesis product products compound compounds mixture solution yield yields isolated conditions
    catalyst catalytic catalyzed ligand substrate substrates scope mechanism proposed plausible cycle intermediate
    transition state formation addition elimination coupling cross-coupling cyclization oxidation reduction activation
    substituted corresponding desired selective enantioselective asymmetric chiral stereochemistry derivatives analogues
    general procedure preparation optimization screening reagents determined analysis crude purified column silica gel
    chromatography stirred added dropwise heated cooled washed dried filtered concentrated afforded gave obtained shown
    observed reported described previous studies results examples method approach strategy route key step total natural
    room temperature pressure atmosphere internal standard unless otherwise noted parentheses performed carried out
    aldehyde ketone ester amide amine alcohol alkene alkyne olefin arene aryl halide boronic acid radical cation anion
    complex bond ring group moiety structure crystal X-ray NMR HPLC GC-MS HRMS DFT energy kcal/mol excellent good high
    low moderate mild efficient quickly Journal Chemistry Organic Society University Downloaded Article Figure invention
    embodiment wherein formula preferably enzyme binding activity inhibitor equivalent quenched frozen zero just""")
_NAME_PARTS = _words("""
    methyl ethyl propyl butyl phenyl benzyl chloro bromo fluoro iodo nitro amino hydroxy methoxy oxo cyano acetyl
    di tri tetra cyclo iso dihydro benzo thio aza oxa spiro vinyl allyl sulfonyl silyl epi deoxy""")
_NAME_ENDS = _words("""
    benzene pyridine indole pyrrole furan quinoline piperidine hexanone pentanol aniline phenol amide amine acetate
    benzoate aldehyde oxazole imidazole triazole lactone lactam mycin azepine statin olide osine propanoic~acid""")
_SYLLABLES = (
    _words("b c c d f fl g h j k l l l m n n p pl r r s s sc st t t th v w x y z ch cl gl qu ph bl tr"),
    _words("a a e e i i i o o o u y io ou ia ie oo"),
    _words("l l ll n n r s ss t tt c ff ffi fi m x ng nt rt lt"),
)
_RARE_SIGNS = _words("""
    Cp* Cp*H hν hν Δ Δ CuBr•SMe_{2} BF_{3}•OEt_{2} HO^{•} R^{•} O_{2}^{•−} PC^{•+} Ph_{3}P^{+} Pd^{0} Ni^{0}
    Cu^{I} [O] [H] [M]^{+} [Ox] 10^{-5} AIBN DIBAl-H LiI Ullmann I_{2} or ii. iii. j. l. Ac_{2}O (cod) Boc Mes
    Ir^{III} SiO_{2-700}""")
_NUMERALS = _words("i ii iii iv v vi vii viii ix x")


def identifier(rng: Random) -> str:
    number = str(rng.randint(1, rng.choice((9, 9, 30, 30, 99, 250))))
    letter = rng.choice(string.ascii_lowercase[: rng.choice((4, 10, 26))])
    if rng.random() < 0.65:
        return number + rng.choice(("", "", letter, letter, letter + rng.choice("abcdefgh")))
    return rng.choice(
        (
            rng.choice("ABCDEFGH"),
            rng.choice(_NUMERALS).upper(),
            f"({rng.choice((number, number + letter, rng.choice(_NUMERALS).upper()))})",
            rng.choice(_words("(±)- (+)- (−)- (R)- (S)- (R,R)- (E)- (Z)- rac- ent- cis- trans- syn- anti-")) + number,
            rng.choice(_words("L L TS TS- Int- INT S C P cat-")) + number[:2],
            number + rng.choice(("'", "′", f"{letter}'", "·HCl", "-d_{2}", "^{+}", "α", "β")),
            f"{number}a{rng.choice('-–,')}{rng.choice('bcdefghijklm')}",
        )
    )


def outcome(rng: Random) -> str:
    share = f"{rng.randint(3, 99)}{rng.choice(('%', '%', '%', ' %'))}"
    excess, major = rng.choice((rng.randint(40, 99), ">99")), rng.randint(51, 99)
    ratio = rng.choice((f"{rng.randint(1, 20)}:1", ">20:1", f"{major}:{100 - major}", f"{rng.uniform(1, 9):.1f} : 1"))
    selectivity = rng.choice(
        (f"{excess}% ee", f"ee = {excess}%", f"{ratio} dr", f"d.r. {ratio}", f"{ratio} er", f"E/Z = {ratio}")
    )
    forms = [share, share, share, f"({share})", f"{share} yield", f"{share}, {selectivity}", selectivity]
    forms += [f"{share} ({selectivity})", f"{share} ({rng.randint(2, 5)} steps)", f"{share} over two steps"]
    forms += [f"{rng.randint(10, 60)}{rng.choice('-–')}{major}%", f"up to {share} yield", share + _footnote(rng)]
    forms += [rng.choice(("trace", "n.d.", "N.R.", "0%", "<5%", "quant.", f"{rng.randint(8, 60)} examples"))]
    return rng.choice(forms)


def condition(rng: Random) -> str:
    makers = (_dosed, _dosed, _dosed, _dosed, _solvent, _solvent, _temperature, _duration, _treatment, outcome)
    parts = [rng.choice(makers)(rng) for _ in range(rng.choice((1, 1, 1, 2, 2, 3)))]
    step = rng.randrange(rng.choice((2, 3, 7)))
    mark = rng.choice((step + 1, step + 1, _NUMERALS[step], "abcdefg"[step]))
    start = rng.choice((f"{mark}) ", f"{mark}. ", f"({mark}) ")) if rng.random() < 0.22 else ""
    return (
        start
        + rng.choice((", ", ", ", ", ", ", ", ", ", "; ", "/", ",", " or ", " in ")).join(parts)
        + (rng.random() < 0.1) * ","
    )


def step_letter(rng: Random) -> str:
    """What stands on an arrow whose conditions are in the caption."""
    first = rng.randrange(8)
    marks = rng.choice((string.ascii_lowercase, string.ascii_lowercase, _NUMERALS, "123456789"))
    one, two = marks[first], marks[first + 1]
    return rng.choice((one, one, f"({one})", f"{one})", f"{one}.", f"{one}, {two}", f"{one}-{two}"))


def prefix(rng: Random) -> str:
    """What stands just before a drawn molecule."""
    symbol = rng.choice(("R", "Ar", "L", "R^{1}", "X", "cat.", identifier(rng)))
    return rng.choice((f"{symbol} =", f"{symbol} =", f"{symbol}:", "2", "or", "≡", step_letter(rng), _amount(rng)))


def atom_note(rng: Random) -> str:
    """What authors write beside an atom or inside a ring."""
    return rng.choice((str(rng.randint(1, 14)), rng.choice(_words("A B C Ar Het * * α β R S (R) (S) + − 2' n • •"))))


def species(rng: Random) -> str:
    """What stands for a molecule that is not drawn."""
    metal = rng.choice(("Pd", "Pd", "Ni", "Cu", "Rh", "Ir", "Ru", "Fe", "Co", "Au", "PC"))
    state = rng.choice(("(0)", "(II)", "(I)", "^{II}", "^{III}", "^{0}", "^{I}", "*", "^{+}", ""))
    complex_ = rng.choice((f"L_{{n}}{metal}{state}", f"[{metal}{state}]", f"{metal}{state}L_{{2}}X", metal + state))
    return rng.choice((complex_, rng.choice(REAGENTS), rng.choice(REAGENTS), _formula(rng), name(rng)))


def legend(rng: Random) -> str:
    symbols = rng.choice(
        (("R",), ("R^{1}", "R^{2}", "R^{3}"), ("R_{1}", "R_{2}"), ("R", "R'"), ("Ar", "R"), ("X", "Y"), ("R", "X"))
    )
    equals = rng.choice((" = ", " = ", " = ", "=", "= "))
    settings = [f"{symbol}{equals}{_group(rng)}" for symbol in symbols[: rng.randint(1, 3)]]
    if rng.random() < 0.15:
        settings[-1] = rng.choice((f"n{equals}{rng.randint(0, 4)}", f"{settings[-1]}, {_group(rng)}, {_group(rng)}"))
    start = identifier(rng) + rng.choice((": ", ", ", " ")) if rng.random() < 0.65 else ""
    end = rng.choice((", ", " ", "; ")) + outcome(rng) if rng.random() < 0.35 else ""
    return start + rng.choice((", ", "; ")).join(settings) + end


def label(rng: Random) -> str:
    """What stands under a molecule."""
    mark = identifier(rng)
    return rng.choice(
        (
            *(f"{mark}{rng.choice((', ', ', ', ': ', ' '))}{outcome(rng)}" for _ in range(3)),
            *(f"{mark} ({_amount(rng)})", f"{name(rng)} ({mark})", name(rng), legend(rng), outcome(rng)),
        )
    )


def heading(rng: Random) -> str:
    return rng.choice(_HEADINGS) + (_footnote(rng) if rng.random() < 0.2 else "")


def number(rng: Random) -> str:
    return rng.choice(
        (
            *(str(rng.randint(0, limit)) for limit in (12, 99, 99, 2000)),
            str(rng.randint(1, 99) * rng.choice((10, 100, 1000))),
            f"{rng.uniform(-20, 100):.{rng.randint(1, 2)}f}",
            f"{rng.randint(1, 99)}{_footnote(rng)}",
            f"{rng.randint(1, 99)} ({rng.randint(1, 99)})",
            rng.choice(("–", "<5", ">99", "≥95", "nd", "NR", f"{rng.uniform(0, 9):.1f} ± 0.{rng.randint(1, 9)}")),
        )
    )


def cell(rng: Random) -> str:
    return rng.choice((number, number, number, _group, _group, identifier, _solvent, _reagent, outcome))(rng)


def name(rng: Random) -> str:
    locants = ("", "", "", f"{rng.randint(1, 6)}-", f"{rng.randint(1, 3)},{rng.randint(4, 6)}-", "N-", "α-", "γ-")
    word = "".join(rng.choices(_NAME_PARTS, k=rng.randint(0, 2))) + rng.choice(_NAME_ENDS)
    return rng.choice(locants) + rng.choice((word, word, word, word.capitalize(), word.capitalize(), word.upper()))


def _made_up_word(rng: Random) -> str:
    """So that a reader learns letters and not only the words listed here."""
    onsets, vowels, codas = _SYLLABLES
    count = rng.randint(1, 4)
    return "".join(rng.choice(onsets) + rng.choice(vowels) + rng.choice(("", rng.choice(codas))) for _ in range(count))


def prose(rng: Random, words: int = 0) -> str:
    chosen = []
    for _ in range(words or rng.randint(2, 7)):
        maker = rng.choice((name, identifier, _dosed, number, _solvent)) if rng.random() < 0.15 else None
        chosen.append(maker(rng) if maker else rng.choice((rng.choice(_PROSE), _made_up_word(rng))))
        if rng.random() < 0.1:
            chosen[-1] += rng.choice((",", ",", ".", ".", ":", ";", f".^{{{rng.randint(1, 40)}}}"))
    line = " ".join(chosen)
    return line[0].upper() + line[1:] if rng.random() < 0.4 else line


def caption(rng: Random) -> str:
    kind = rng.choice(("Scheme", "Scheme", "Scheme", "Figure", "Fig.", "Table", "SCHEME", "FIG.", "Example"))
    start = rng.choice((f"{kind} {rng.randint(1, 14)}{rng.choice(('.', '', ':'))}", f"({rng.choice('abcdABC')})"))
    return start if rng.random() < 0.25 else f"{start} {prose(rng, rng.randint(1, 5)).capitalize()}"


def phrase(rng: Random) -> str:
    """Any of the above, about as often as a reader of schemes meets it."""
    makers: dict[Callable[[Random], str], int] = {
        condition: 40,
        identifier: 11,
        label: 9,
        legend: 11,
        cell: 8,
        heading: 3,
        species: 5,
        caption: 4,
        prose: 12,
        _treatment: 6,
    }
    return rng.choices(list(makers), list(makers.values()))[0](rng)


def _reagent(rng: Random) -> str:
    return rng.choice(REAGENTS) if rng.random() < 0.85 else rng.choice((_formula, _formula, identifier, name))(rng)


def _dosed(rng: Random) -> str:
    reagent = _reagent(rng)
    strength = rng.choice(("aq. ", "cat. ", "conc. ", "sat. ", "1 M ", "2N ", "10% ", "then "))
    forms = (reagent, f"{reagent} ({_amount(rng)})", f"{_amount(rng)} {reagent}", strength + reagent)
    return rng.choices(forms, (55, 30, 8, 7))[0]


def _amount(rng: Random) -> str:
    equivalents = rng.choice((str(rng.randint(1, 10)), f"{rng.uniform(0.1, 5):.1f}", f"{rng.uniform(0, 2):.2f}"))
    if rng.random() < 0.45:
        return f"{equivalents} {rng.choice(('equiv', 'equiv', 'equiv.', 'eq', 'eq.'))}"
    if rng.random() < 0.7:
        return (
            f"{rng.choice((0.5, 1, 2, 2.5, 3, 4, 5, 5, 6, 7.5, 10, 10, 12, 15, 20, 30))} mol{rng.choice(('%', ' %'))}"
        )
    return f"{equivalents} {rng.choice(_words('mmol mmol M M mL g mg atm bar mM μL mA wt% psi'))}"


def _solvent(rng: Random) -> str:
    first, second = rng.sample(SOLVENTS, 2)
    mixed = f"{first}{rng.choice('//:-')}{second}"
    forms = (first, mixed, f"{mixed} ({rng.randint(1, 10)}:1)", f"{first} ({rng.choice((0.05, 0.1, 0.2, 0.5))} M)")
    return rng.choices(forms, (70, 13, 9, 8))[0]


def _temperature(rng: Random) -> str:
    unit = rng.choice((" °C", " °C", " °C", "°C", " ^{o}C"))
    cold = rng.choice("-−–") + str(rng.choice((78, 78, 78, 60, 50, 40, 30, 20, 15, 10, 5)))
    warm = rng.choice((rng.randrange(0, 185, 5), rng.randint(18, 130), 0, 25))
    joint = rng.choice((" to ", " to ", " → ", " - "))
    forms = (f"{warm}{unit}", cold + unit, f"{rng.choice((cold, '0'))}{unit}{joint}rt", f"{cold}{joint}{warm}{unit}")
    return rng.choices((*forms, "rt"), (55, 15, 12, 6, 12))[0]


def _duration(rng: Random) -> str:
    hours = rng.choice((rng.randint(1, 24), rng.randint(1, 96), 0.5, 1.5, f"{rng.randint(1, 9)}-{rng.randint(10, 48)}"))
    forms = (f"{hours} h", f"{hours}h", f"{rng.randrange(5, 95, 5)} min", f"{rng.randint(2, 7)} d", f"{hours} hours")
    return rng.choices(forms, (60, 10, 20, 6, 4))[0]


def _treatment(rng: Random) -> str:
    if rng.random() < 0.4:
        return rng.choice((rng.choice(_RARE_SIGNS), _made_up_word(rng), f"{rng.choice('abcd')} or {rng.choice('cde')}"))
    return rng.choice(_TREATMENTS) if rng.random() < 0.95 else f"pH {rng.uniform(2, 11):.1f}"


def _group(rng: Random) -> str:
    if rng.random() < 0.7:
        return rng.choice(GROUPS)
    place, group = rng.choice("234444omp"), rng.choice(_RING_GROUPS)
    disubstituted = f"{rng.choice(('3,5', '2,4', '3,4', '2,6'))}-({group})_{{2}}C_{{6}}H_{{3}}"
    return rng.choice((f"{place}-{group}{rng.choice(('', '-'))}C_{{6}}H_{{4}}", f"{place}-{group}", disubstituted))


def _formula(rng: Random) -> str:
    """A made-up one, so that a reader learns letters and not only the reagents listed here."""
    parts = [rng.choice((*_ELEMENTS, "Me", "Ph", "(OAc)", "(OTf)", "(CO)", "Cp")) for _ in range(rng.randint(2, 4))]
    return "".join(part + (f"_{{{rng.randint(2, 6)}}}" if rng.random() < 0.4 else "") for part in parts)


def _footnote(rng: Random) -> str:
    letter = rng.choice("abcdef")
    return rng.choice((f"^{{{letter}}}", f"^{{[{letter}]}}"))
