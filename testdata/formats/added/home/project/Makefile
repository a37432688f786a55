routes:
	echo yes
