description: >
  It learns from the treebanks of Universal Dependencies 2.15 that are CC BY, CC BY-SA or public
  domain, and from three parallel data sets, and is validated with whole families held out.
evidence:
  translation: {examples: [1, 0.4, 0.4], shared_penalty: 1, relation_penalty: 0.3}
  # Few treebanks have glosses, so this stacker keeps close to where it starts.
  glosses:
    arcs: [0.3, 0.7, 0]
    examples: [1, 0.3, 0]
    shared_penalty: 3
    relation_penalty: 3
    feature_penalty: 10
    context_penalty: 30
  raw: {arcs: [1, 0, 0], examples: [1, 0, 0], shared_penalty: 30, relation_penalty: 30}
treebanks: ud-2
parallel: [sib-200, udhr, bible-corpus]
licensed: [ab_abnc, abq_atb, af_afribooms, am_att, apu_ufpa, aqz_tudet, ar_pud, arr_tudet, azz_itml,
  bej_autogramm, bor_bdt, ceb_gja, cop_scriptorium, cs_cac, cy_ccg, da_ddt, de_gsd, de_pud,
  egy_ujaen, eme_tudet, en_ewt, en_pud, es_gsd, ess_sli, fa_seraji, fi_pud, fi_tdt, fr_gsd, fr_pud,
  ga_idt, gd_arcosg, gwi_tuecl, gya_autogramm, hi_pud, hr_set, ht_autogramm, hy_armtdp, id_gsd,
  is_modern, ja_gsd, kk_ktb, ko_kaist, ko_pud, kpv_lattice, lt_alksnis, lv_lvtb, lzh_kyoto, ml_ufal,
  mr_ufal, mt_mudt, myu_tudet, nhi_itml, nl_alpino, no_bokmaal, no_nynorsk, pay_chibergis, pcm_nsc,
  pt_bosque, ro_rrt, ru_gsd, ru_pud, sa_vedic, sah_yktdt, say_autogramm, si_stb, sk_snk, sl_ssj,
  sme_giella, sms_giellagas, sv_talbanken, th_pud, tpn_tudet, tr_pud, tt_nmctt, ug_udt, uz_ut,
  vi_vtb, wo_wtb, xav_xdt, zh_gsd, zh_pud]
# As in directionality-release.
labeller:
  model: {kind: labeller, languages: 200000}
  treebanks: [ab_abnc, af_afribooms, am_att, ar_pud, arr_tudet, azz_itml, bej_autogramm, bor_bdt,
    cop_scriptorium, cs_cac, cy_ccg, da_ddt, de_gsd, egy_ujaen, en_ewt, es_gsd, ess_sli, fa_seraji,
    fi_tdt, fr_gsd, ga_idt, gd_arcosg, gya_autogramm, hi_pud, hr_set, ht_autogramm, hy_armtdp,
    id_gsd, is_modern, ja_gsd, kk_ktb, ko_kaist, kpv_lattice, lt_alksnis, lv_lvtb, lzh_kyoto,
    ml_ufal, mr_ufal, mt_mudt, nl_alpino, no_bokmaal, no_nynorsk, pcm_nsc, pt_bosque, ro_rrt,
    ru_gsd, sa_vedic, say_autogramm, sl_ssj, sme_giella, sv_talbanken, th_pud, tpn_tudet, ug_udt,
    vi_vtb, wo_wtb, zh_gsd]
