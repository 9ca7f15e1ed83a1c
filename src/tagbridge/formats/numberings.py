"""Where the common verse numberings part from the English or the Original one.

A rule spells out a chapter, verse by verse, from these pieces:

    12:1-15   those English verses; one that comes twice is split in two
    14:55+56  two English verses as one
    @10       chapter 10 of the Original numbering, and `@116:1-9` a part of one
    @NEH:1    a chapter of another book in the Original numbering
    x3        three verses that English Bibles lack

A run of chapters counts on from its piece. Chapters with no pieces follow the Original.
"""

ORIGINAL = """
NUM 25 = 25:1-18 26:1; PSA 13 = 13:0-4 13:5+6; ACT 19 = 19:1-39 19:40+41
2CO 13 = 13:1-11 13:12+13 13:14
"""

GREEK_PSALMS = """
PSA 1-8; PSA 9 = @9 @10; PSA 10-112 = @11; PSA 113 = @114 @115; PSA 114 = @116:1-9
PSA 115 = @116:10-19; PSA 116-145 = @117; PSA 146 = @147:1-11; PSA 147 = @147:12-20; PSA 151 = x7
"""

RUSSIAN = """
LEV 14 = 14:1-54 14:55+56 14:57; NUM 12 = 12:1-15; NUM 13 = 12:16 13:1-33; NUM 29-30
JOS 5 = 5:1-15 6:1; JOS 6 = 6:2-27; 1SA 20 = 20:1-42 20:42; 1SA 23-24
JOB 39 = 39:1-30 40:1-5; JOB 40 = 40:6-24 41:1-8; JOB 41
PSA 86 = 87:0-1 87:3-7; PSA 89 = 90:0-4 90:5+6 90:7-17; PSA 141 = 142:1-7
ECC 4-5; SNG 1 = 1:2-17; SNG 6-7; ISA 3 = 3:1-18 3:19+20 3:21-26; DAN 3-4; HOS 13-14; JON 1-2
ACT 19; ROM 14 = 14:1-23 16:25-27; ROM 16 = 16:1-24; 2CO 11 = 11:1-31 11:32+33; 2CO 13
REV 12 = 12:1-17
"""

ORTHODOX = """
JOS 24 = 24:1-33 x3; PRO 4 = 4:1-27 x2; PRO 13 = 13:1-13 x1 13:14-25; PRO 18 = 18:1-7 x1 18:8-24
DAN 3 = 3:1-23 x67 3:24-30 4:1-3
"""

SEPTUAGINT = """
EXO 20 = 20:1-12 20:14-15 20:13 20:16-26; EXO 21 = @21:1-15 @21:17 @21:16 @21:18-37
DEU 5 = @5:1-16 @5:18 @5:17 @5:19-33; EZR 11-23 = @NEH:1
EXO 36 = 36:1-8 39:2-31; EXO 37 = x21; EXO 38 = x27; EXO 39 = x23
1KI 20 = @21; 1KI 21 = @20
JER 25 = 25:1-13 49:34-39 x1; JER 26 = @46; JER 27-28 = @50; JER 29 = @47
JER 30 = 49:7-22 49:1-6 49:28-33 49:23-27; JER 31 = 48:1-44; JER 32 = x14 25:15-38
JER 33-50 = @26; JER 51 = @44 @45
"""

VULGATE = """
GEN 49 = 49:1-30 49:31+32 49:33; GEN 50 = 50:1-21 50:22+23 50:24-26
EXO 40 = 40:1-12 40:13+14+15 40:16-38; LEV 26 = 26:1-44 26:45+46
NUM 11 = 11:1-33 11:34+35; NUM 12 = 12:1-15; NUM 13 = 12:16 13:1-33; NUM 20 = 20:1-28 20:28-29
NUM 29-30; JOS 4 = 4:1-23 4:23-24; JOS 5 = 5:1-14 5:14-15
JOS 21 = 21:1-35 21:36+37 21:38+39 21:40-45
JDG 5 = 5:1-31 5:31; JDG 21 = 21:1-23 21:24+25; 1SA 20 = 20:1-42 20:42; 1SA 23-24; 1KI 22
1CH 11 = 11:1-45 11:46+47; 1CH 20 = 20:1-6 20:7+8
NEH 3 = 3:1-29 3:30+31 3:32; NEH 12 = 12:1-32 12:33+34 12:35-47
JOB 16 = 16:1-4 16:4-22; JOB 39 = 39:1-30 40:1-5; JOB 40 = 40:6-24 41:1-9; JOB 41 = 41:10-34
JOB 42 = 42:1-15 42:16+17
PSA 2 = 2:1-12 2:12; PSA 4 = 4:0-8 4:8; PSA 10 = 11:0-7; PSA 15 = 16:1-9 16:10+11
PSA 43 = 44:0-20 44:21+22 44:23-26; PSA 55 = 56:0-9 56:10+11 56:12-13
PSA 115 = x9 116:10-19; PSA 147 = x11 147:12-20
ECC 4-5; ECC 6 = 6:1-11; ECC 7 = 6:12 7:1-29; SNG 1 = 1:2-17; SNG 5 = 5:1-16 6:1; SNG 6 = 6:2-13
JER 37 = 37:1-3 37:4+5 37:6-21; EZK 2 = 2:1-8 2:9+10; DAN 3 = 3:1-23 x67 3:24-30 4:1-3; DAN 4
HOS 2 = 2:1-23 2:23; HOS 13-14; AMO 6 = 6:1-10 6:10-14; JON 1-2; MIC 5 = 5:1-10 5:11+12 5:13-15
HAG 1 = 1:1-14; HAG 2 = 1:15 2:1-23
MAT 17 = 17:1-13 17:14+15 17:16-27; MRK 4 = 4:1-39 4:40+41; MRK 8 = 8:1-38 9:1; MRK 9 = 9:2-50
JHN 6 = 6:1-51 6:51-71; ACT 7 = 7:1-54 7:55+56 7:57-60; ACT 14 = 14:1-5 14:6+7 14:8-28; ACT 19
2CO 13
"""
