description: >
  It learns which sources transfer well from published results for every pair of languages, and
  summarises the treebanks of Universal Dependencies 2.15 that are CC BY, CC BY-SA or public domain.
transfer: published
tables:
  # LangRank's tables have too few targets of the development families to choose settings on.
  langrank-dep:
    task: parsing
    published: 0.65
    temperature: [5, 10, 30]
    locality: [0, 3]
    standardise: [false, true]
    shrinkage: [0, 0.4]
  langrank-pos:
    published: 0.29
    temperature: [5, 10, 30]
    locality: [0, 3]
    standardise: [false, true]
    shrinkage: [0, 0.4]
  # These were chosen on the development families.
  xpos: {task: tagging, held_out: family, temperature: [3, 7], locality: [3, 5]}
treebanks: ud-2
parallel: [sib-200, udhr]
# As in text-release.
licensed: [ab_abnc, abq_atb, af_afribooms, am_att, apu_ufpa, aqz_tudet, ar_pud, arr_tudet, azz_itml,
  bej_autogramm, bor_bdt, ceb_gja, cop_scriptorium, cs_cac, cy_ccg, da_ddt, de_gsd, de_pud,
  egy_ujaen, eme_tudet, en_ewt, en_pud, es_gsd, ess_sli, fa_seraji, fi_pud, fi_tdt, fr_gsd, fr_pud,
  ga_idt, gd_arcosg, gwi_tuecl, gya_autogramm, hi_pud, hr_set, ht_autogramm, hy_armtdp, id_gsd,
  is_modern, ja_gsd, kk_ktb, ko_kaist, ko_pud, kpv_lattice, lt_alksnis, lv_lvtb, lzh_kyoto, ml_ufal,
  mr_ufal, mt_mudt, myu_tudet, nhi_itml, nl_alpino, no_bokmaal, no_nynorsk, pay_chibergis, pcm_nsc,
  pt_bosque, ro_rrt, ru_gsd, ru_pud, sa_vedic, sah_yktdt, say_autogramm, si_stb, sk_snk, sl_ssj,
  sme_giella, sms_giellagas, sv_talbanken, th_pud, tpn_tudet, tr_pud, tt_nmctt, ug_udt, uz_ut,
  vi_vtb, wo_wtb, xav_xdt, zh_gsd, zh_pud]
# XLM-R's (Conneau et al. 2020).
pretrained: [afr, amh, ara, asm, aze, bel, ben, bos, bre, bul, cat, ces, cym, dan, deu, ell, eng,
  epo, est, eus, fas, fin, fra, fry, gaz, gla, gle, glg, guj, hau, heb, hin, hrv, hun, hye, ind,
  isl, ita, jav, jpn, kan, kat, kaz, khm, kir, kmr, kor, lao, lat, lav, lit, mal, mar, mkd, mlg,
  mon, msa, mya, nep, nld, nor, ori, pan, pol, por, pus, ron, rus, san, sin, slk, slv, snd, som,
  spa, sqi, srp, sun, swa, swe, tam, tel, tgl, tha, tur, uig, ukr, urd, uzb, vie, xho, yid, zho]
