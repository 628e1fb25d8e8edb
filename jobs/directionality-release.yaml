description: >
  The labeller is trained on the treebanks of Universal Dependencies 2.15 that are clearly CC BY,
  CC BY-SA or public domain, and validated with whole families held out.
data: {treebanks: ud-2, synthetic: none}
relations: universal
folds: {by: family, count: 5}
release:
  # A treebank is left out unless its LICENSE.txt and its README both allow this. Classical
  # Chinese is also said to be in the public domain.
  treebanks:
    CC BY-SA 4.0: [ab_abnc, af_afribooms, am_att, arr_tudet, azz_itml, bej_autogramm, bor_bdt,
      cs_cac, cy_ccg, da_ddt, de_gsd, egy_ujaen, en_ewt, es_gsd, ess_sli, fa_seraji, fi_tdt,
      fr_gsd, gd_arcosg, gya_autogramm, hr_set, ht_autogramm, hy_armtdp, id_gsd,
      is_modern, ja_gsd, kk_ktb, ko_kaist, kpv_lattice, lt_alksnis, lv_lvtb, ml_ufal, mr_ufal,
      mt_mudt, nl_alpino, no_bokmaal, no_nynorsk, pcm_nsc, pt_bosque, ro_rrt, ru_gsd, sa_vedic,
      say_autogramm, sl_ssj, sme_giella, sv_talbanken, tpn_tudet, ug_udt, vi_vtb, wo_wtb, zh_gsd,
      lzh_kyoto]
    CC BY-SA 3.0: [ar_pud, ga_idt, hi_pud, th_pud]
    CC BY 4.0: [cop_scriptorium]
systems:
  constant:
    model: {kind: constant}
    final: false
  labeller:
    model: {kind: labeller, languages: 200000}
