package public

// The repositories on GitHub, each at the commit that the hashes belong to.
const (
	hgcGAN    = "ZhonghaoLu/HGC-GAN/8f84262bc92f5c4790568386f80f528958f79aa9/"
	ldaFormer = "EchoChou990919/LDAformer/41abe5cf1d1ccc66f7de39b10f292ef1d9e737c6/"
	rflda     = "ydkvictory/RFLDA/ebee0c1dc21442646e8e78442bb29c081dedcf93/"
	tpglda    = "USTC-HIlab/TPGLDA/b7f84311a4f320d3c449fd76a1be6ee648c16bf3/"
	diseasy   = "KorfLab/diseasy/799f6b5d795338afb5bfc59e74ef86dd18d40f8d/"
	common    = "lyijin/common/436e3ec59f223e33e296b4b748c5d203b139fa43/"
)

const hgcAuthors = "the authors of HGC-GAN (github.com/ZhonghaoLu/HGC-GAN)"

// Sets lists everything that can be fetched.
func Sets() []Set {
	return []Set{
		{
			Name: "rflda", Title: "240 lncRNAs x 412 diseases, with miRNAs and disease similarity",
			Credit:  "the authors of RFLDA (github.com/ydkvictory/RFLDA), with the tables of LDAformer (github.com/EchoChou990919/LDAformer)",
			Licence: "GPL-3.0 (RFLDA); none stated (LDAformer)",
			Files: []File{
				{"rflda/lnc_di.csv", ldaFormer + "data/ours/dataset1/lnc_di.csv",
					"0b72a8b83461934a8b9ec3c431c0582e71e2a8c6042d647562e8203409d423e7"},
				{"rflda/lnc_mi.csv", ldaFormer + "data/ours/dataset1/lnc_mi.csv",
					"a3461dd6c1957daa4eb81c22cc5759e4f092ecc60f18eea98088f7ee696cfb13"},
				{"rflda/mi_di.csv", ldaFormer + "data/ours/dataset1/mi_di.csv",
					"309077c3e7d6c152485d9ded0530b664fd1da7b821ceeaaafa1a3a3973ae4319"},
				{"rflda/02-diseases-412.xlsx", rflda + "code & data.zip!02-diseases-412.xlsx",
					"4f682acf20f02973df09320997d2dedd9697eac4763256df6b13f6ab945074d5"},
				{"rflda/07-disease-disease.xlsx", rflda + "code & data.zip!07-disease-disease.xlsx",
					"6cb0354e6ba39ed88189733d64aabb8673bdeab18c26b8f17bc5c4e9163be44a"},
			},
		},
		{
			Name: "hgc1", Title: "HGC-GAN's dataset 1: 861 x 432, with miRNAs",
			Credit:  hgcAuthors,
			Licence: "none stated",
			Files: []File{
				{"hgc1/lncRNA_Disease.txt", hgcGAN + "Data/Dataset1/lncRNA_Disease.txt",
					"869a0d16b1a6f6665b2a42067c8fdc0fa6cc88ca171c71551454331b76b5f26e"},
				{"hgc1/miRNA_Disease.txt", hgcGAN + "Data/Dataset1/miRNA_Disease.txt",
					"4af84ec65209f0314fdf291ed21d57de153e284e940d5a165c32c6f8af6740c6"},
				{"hgc1/starBaseV2.0.xlsx", hgcGAN + "Data/Dataset1/starBaseV2.0.xlsx",
					"d9bf8cf04aeda73f2a490a5ca4e197971a98461ba3bba25c546fccf0b02fcb20"},
			},
		},
		{
			Name: "hgc2", Title: "HGC-GAN's dataset 2: 1499 x 492, with miRNAs and sequences",
			Credit:  hgcAuthors,
			Licence: "none stated",
			Files: []File{
				{"hgc2/Lnc2Cancer 3.0.xlsx", hgcGAN + "Data/Dataset2/Lnc2Cancer 3.0.xlsx",
					"1888456bd7130487104b0ac8dec2a3c779330574cb2e172a63e6c121f75fa29a"},
				{"hgc2/hmdd_v3.2.xlsx", hgcGAN + "Data/Dataset2/hmdd_v3.2.xlsx",
					"092d126bb13d80983355d8e6bbf70384c10dbf82aca92a394c0adf96ded4b040"},
				{"hgc2/lncRNA-disease_v2.0.xlsx", hgcGAN + "Data/Dataset2/lncRNA-disease_v2.0.xlsx",
					"9ada4d6e91f231e3ee5173f3d6aec56be7ab76b59077c83c470f1390722766df"},
				{"hgc2/lncRNA_Sequence.txt", hgcGAN + "Data/Dataset2/lncRNA_Sequence.txt",
					"606f8730006339020d8d44dd94975afa2a5d5a264889138e65b3406448414ceb"},
				{"hgc2/starBaseV2.0.xlsx", hgcGAN + "Data/Dataset2/starBaseV2.0.xlsx",
					"c2ab2bfdc50d47d838c2d90e37b06323965e24293577105a32e492b92b498414"},
			},
		},
		{
			Name: "hgc3", Title: "HGC-GAN's dataset 3: 240 x 412, with miRNAs",
			Credit:  hgcAuthors,
			Licence: "none stated",
			Files: []File{
				{"hgc3/disease_412.txt", hgcGAN + "Data/Dataset3/disease_412.txt",
					"e04137038f95beeee6e745bbe5ca52646cdf8138e6fc63a78cda836f249e033e"},
				{"hgc3/lncRNA_240.txt", hgcGAN + "Data/Dataset3/lncRNA_240.txt",
					"3b592de46284fc5daffb666393286e94fdbbf00b4248aae202ca3c12467d9f58"},
				{"hgc3/lncRNA_Disease.txt", hgcGAN + "Data/Dataset3/lncRNA_Disease.txt",
					"a3fc037ccb481fc6e28d0c38aa1f41f96cc95e66bed25e508a7c4c92f56ab632"},
				{"hgc3/lncRNA_miRNA.csv", hgcGAN + "Data/Dataset3/lncRNA_miRNA.csv",
					"f1334719e078f8572b13b56ac70f10f914a54b7874231e27de91464bc1441a14"},
				{"hgc3/miRNA_495.csv", hgcGAN + "Data/Dataset3/miRNA_495.csv",
					"5920ef10abb2509ebfd1f5aa4dacfa42f63623378e0c54483c52629ee314361f"},
				{"hgc3/miRNA_Disease.csv", hgcGAN + "Data/Dataset3/miRNA_Disease.csv",
					"e00a6b078ac62be3e5d48e0e59d664d54c3d0bc670152f5d7b8d05f1ab94e806"},
			},
		},
		{
			Name: "hgc4", Title: "HGC-GAN's dataset 4: 1723 x 236, with miRNAs",
			Credit:  hgcAuthors,
			Licence: "none stated",
			Files: []File{
				{"hgc4/lncRNA_Disease.txt", hgcGAN + "Data/Dataset4/lncRNA_Disease.txt",
					"d861fe554cd9f671cc5a8679b24485b647bd12d22a2fcb1cbf4ea8c1c37a43fb"},
				{"hgc4/miRNA_Disease.txt", hgcGAN + "Data/Dataset4/miRNA_Disease.txt",
					"9c98db0dc967da3352b47730818a217dd0371e09a58ba751191e1d406dedec2a"},
				{"hgc4/miRNA_lncRNA.txt", hgcGAN + "Data/Dataset4/miRNA_lncRNA.txt",
					"fab21c1eae8fbfa1e55e0fc05d032b7b90e7ae21b45956f9d8cce023123191c4"},
			},
		},
		{
			Name: "tpglda", Title: "115 x 178, with disease similarity",
			Credit:  "the authors of TPGLDA (github.com/USTC-HIlab/TPGLDA)",
			Licence: "GPL-3.0",
			Files: []File{
				{"tpglda/disease_178.txt", tpglda + "data/disease_178.txt",
					"4a5142639b032bef744f3811438dcc4d79d3bc2276f192136f38a849e09846c6"},
				{"tpglda/lncRNA_115.txt", tpglda + "data/lncRNA_115.txt",
					"e6cbd6c1b7d2c780ebf3066aaef26c7a05b4dcd82a8b92c3ea6041f9cba3f9f7"},
				{"tpglda/diseasesimilarity.txt", tpglda + "data/diseasesimilarity.txt",
					"5d29830acefeaea5efd37982f337293e3092f4cb0a5c1bd2b47c3dc86bea70dd"},
				{"tpglda/known_lncRNA_disease_interaction.txt", tpglda + "data/known_lncRNA_disease_interaction.txt",
					"d01014364acd062a71d17030d657d7f5a0e8d9fd08ac6f2819ebe7ffdf21728d"},
			},
		},
		{
			Name: "do", Title: "Disease Ontology of January 2024, for --ontology",
			Credit:  "the Human Disease Ontology (disease-ontology.org)",
			Licence: "CC0-1.0",
			Files: []File{
				{"ontology/doid.obo.gz", diseasy + "doid.obo.gz",
					"e0d0c7f2a1c4954b22126a77019b366ad45a7cc074d447e6032775e0837d6d79"},
			},
		},
		{
			Name: "hgnc", Title: "gene symbols of January 2019, for --aliases",
			Credit:  "the HUGO Gene Nomenclature Committee (genenames.org)",
			Licence: "see HGNC's terms",
			Files: []File{
				{"genes/hgnc_complete_set.txt.gz", common + "hgnc_complete_set.txt.gz",
					"e7289ff8df5694d35689a2b17ccbeb0ed67154017c6794c16ee679bfd1fe75b2"},
			},
		},
	}
}
