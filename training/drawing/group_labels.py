"""Labels to print on atoms. They only have to look real, since a picture's answer is its graph and its text."""

import random
import re

Tokens = tuple[str, ...]


def _pieces(words: str) -> list[Tokens]:
    """Dots part the pieces that swap places when a label is written leftwards; digits after a letter are subscripts."""
    return [tuple(subscripted(token) for token in word.split(".")) for word in words.split()]


def subscripted(text: str) -> str:
    return re.sub(r"(?<=[A-Za-z)\]])(\d+)", r"_{\1}", text)


COMMON = _pieces(
    "Me Me Me Et Ph Ph O.Me O.Me O.Et O.Ac O.Bn C.F3 C.F3 N.O2 N.O2 C.N C.O2.H C.O.O.H C.O2.Me C.O2.Et C.H.O Boc Bn Ts "
    "O.CH3 O.C.H3 N.H.Boc O.TBS C.H3 S.O3.H O.Tf N.Me2 N3 C.H2.O.H O.C.F3 S.Me N.H.Ac C2H5 S.O2.Me Cl Br I F H D"
)
ENDS = _pieces(
    "Me Et Pr Bu Ph Bn Bz Ac Ts Ms Tf Ns Boc Cbz Fmoc Alloc Troc TMS TES TBS TBDMS TBDPS TIPS THP MOM MEM SEM BOM PMB "
    "PMP Piv Tr Trt Cy Mes Tol Ad Np Py Bpin BPin Phth DMT TFA Cp Hex Allyl Bus Nos Teoc Pbf Dipp Su Bt Nf t-Bu tBu "
    "^{t}Bu Bu^{t} i-Pr iPr ^{i}Pr Pr^{i} n-Bu nBu ^{n}Bu n-Pr i-Bu s-Bu p-Tol o-Tol c-Hex C.H3 CH3 C.F3 C.Cl3 C.H.F2 "
    "C2H5 C3H7 C4H9 C6H5 C6H13 C8H17 C12H25 C6F5 C4F9 n-C5H11 n-C4H9 C10H21 C.D3 C.N H O.H N.H2 Cl Br F I Na K Li "
    "Mg.Br Zn.Cl Sn.Bu3 Si.Me3 Si.Et3 Si.(CH3)3 Si.Me2.Ph P.Ph2 P.Ph3 P.Cy2 B.(OH)2 B.F3.K N.Et2 N.(CH3)2 N.Bn2 N2 "
    "C.(CH3)3 C.H.(CH3)2 P.(O).(OEt)2 P.O3.H2 S.O3.Na S.O2.Cl S.F5 N.C.O N.C.S Se.Ph C6H4.O.Me C6H4.Cl C6H4.N.O2 "
    "4-ClC6H4 4-MeOC6H4 p-BrC6H4 2-FC6H4 3,5-(CF3)2C6H3 C.H.=.CH2 C.≡.CH Pd.Ln [Pd] [Au] [Cu] [Rh] [M] Au.L Hg.Cl "
    "^{13}C ^{13}C.H3 ^{14}C.H3 ^{18}F ^{18}O.H ^{15}N.H2 ^{11}C.H3 ^{125}I H_{a} H_{b} H_{R} H_{S} N.H2·HCl N.H2·HBr "
    "Mes Mes Boc Cbz S.CoA S.Enz O.P.P (R^{3})_{q} (R)_{n} IPr Cp* Ar^{F} Tol-p Bdan B.(pin) S.Ph Zn.Br Mg.Cl Sn.Me3"
)
LINKERS = _pieces(
    "O O O O N.H N.H S C.O2 C.O2 C.O.O C.O C.H2 CH2 S.O2 C.O.N.H N.H.C.O O.C.O O.CH2 CH2.O CH2.CH2 (CH2)2 (CH2)3 "
    "(CH2)4 (CH2)7 (CH2)10 C.(O) O.C.(O) N.H.S.O2 S.O2.N.H N.(Me) C.H.(OH) C.H.(CH3) C.F2 C.H.=.CH S.(O) N.H.N.H"
)
IN_RINGS = _pieces(
    "N.Me N.Boc N.Ts N.Bn N.Ac N.Ph N.R N.Cbz N.Tr N.CH3 S.O2 C.O X Y Z Si B P Se Pd Cu M Ni Rh Ru Fe Zn W A Q "
    "N.R^{1} N.R^{9} X^{2} C.R2 (CH2)_{n} [Pd] [Rh] Pd^{II} Cu^{I} Ni^{III} Au Ir Li Mg Ti"
)
COUNTER_IONS = _pieces(
    "Cl Br I Na K Li H.Cl H.Cl H.Br H2.O 2HCl B.F4 P.F6 O.Tf Cl.O4 ·HCl ·H2O ·2HCl TFA O.H N.H4 H2SO4 CF3CO2H X Ts.O.H"
)
STACKED = _pieces("N.Boc N.Boc N.Ts N.Me N.Me N.Bn N.Ac N.Cbz N.R N.Ph N.Fmoc N.CH3 S.O2 S.O2 Si.Me2 P.Ph2 C.F2 B.F2")
METALS = ("Pd", "Pd", "Ru", "Rh", "Ir", "Ni", "Fe", "Co", "Cu", "Ti", "Pt", "Au", "Mn", "Zn", "M", "Al", "Mo")
LIGANDS = _pieces("Cl Cl Br I H L L O N P C.O P.Ph3 P.Cy3 O.Ac O.H2 N.H3 N.C.Me Ar X Ph O.R")
GENERIC = ("R",) * 10 + ("Ar", "Ar", "Ar", "X", "X", "Y", "Z", "A", "E", "L", "M", "Q", "W", "G", "Nu", "PG", "EWG")
PRIMES = ("'", "'", "′", "''", "’", "'''")


def generic(rng: random.Random) -> str:
    index = rng.choice(("1", "1", "2", "2", "3", "4", "5", str(rng.randint(6, 25)), "a", "b", "F", "1a"))
    suffix = rng.choices(("", f"^{{{index}}}", f"_{{{index}}}", index, rng.choice(PRIMES)), (5, 6, 2, 0.4, 1.3))[0]
    return rng.choice(GENERIC) + suffix


def end_group(rng: random.Random) -> Tokens:
    roll = rng.random()
    if roll < 0.36:
        return rng.choice(COMMON)
    if roll < 0.54:
        return (generic(rng),)
    end = (generic(rng),) if rng.random() < 0.15 else rng.choice(ENDS)
    return sum(rng.choices(LINKERS, k=rng.choices((0, 1, 2, 3), (4, 6, 1.2, 0.3))[0]), ()) + end


def chain(rng: random.Random) -> Tokens:
    """A run of atoms with a bond at each end."""
    tokens = sum(rng.choices(LINKERS, k=rng.choices((1, 2, 3), (4, 4, 1))[0]), ())
    return tokens if len(tokens) > 2 or len(tokens[0]) > 7 else ("CH_{2}", *tokens)
