# Code wider than the compiler's usual sizes: a case with 300 values in 100 arms, and long literals.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def classify(n)
  case n
  when 0, 100, 299 then 0
  when 1, 101, 298 then :arm1
  when 2, 102, 297 then "arm 2"
  when 3, 103, 296 then n + 3
  when 4, 104, 295 then 4.5
  when 5, 105, 294 then 35
  when 6, 106, 293 then :arm6
  when 7, 107, 292 then "arm 7"
  when 8, 108, 291 then n + 8
  when 9, 109, 290 then 9.5
  when 10, 110, 289 then 70
  when 11, 111, 288 then :arm11
  when 12, 112, 287 then "arm 12"
  when 13, 113, 286 then n + 13
  when 14, 114, 285 then 14.5
  when 15, 115, 284 then 105
  when 16, 116, 283 then :arm16
  when 17, 117, 282 then "arm 17"
  when 18, 118, 281 then n + 18
  when 19, 119, 280 then 19.5
  when 20, 120, 279 then 140
  when 21, 121, 278 then :arm21
  when 22, 122, 277 then "arm 22"
  when 23, 123, 276 then n + 23
  when 24, 124, 275 then 24.5
  when 25, 125, 274 then 175
  when 26, 126, 273 then :arm26
  when 27, 127, 272 then "arm 27"
  when 28, 128, 271 then n + 28
  when 29, 129, 270 then 29.5
  when 30, 130, 269 then 210
  when 31, 131, 268 then :arm31
  when 32, 132, 267 then "arm 32"
  when 33, 133, 266 then n + 33
  when 34, 134, 265 then 34.5
  when 35, 135, 264 then 245
  when 36, 136, 263 then :arm36
  when 37, 137, 262 then "arm 37"
  when 38, 138, 261 then n + 38
  when 39, 139, 260 then 39.5
  when 40, 140, 259 then 280
  when 41, 141, 258 then :arm41
  when 42, 142, 257 then "arm 42"
  when 43, 143, 256 then n + 43
  when 44, 144, 255 then 44.5
  when 45, 145, 254 then 315
  when 46, 146, 253 then :arm46
  when 47, 147, 252 then "arm 47"
  when 48, 148, 251 then n + 48
  when 49, 149, 250 then 49.5
  when 50, 150, 249 then 350
  when 51, 151, 248 then :arm51
  when 52, 152, 247 then "arm 52"
  when 53, 153, 246 then n + 53
  when 54, 154, 245 then 54.5
  when 55, 155, 244 then 385
  when 56, 156, 243 then :arm56
  when 57, 157, 242 then "arm 57"
  when 58, 158, 241 then n + 58
  when 59, 159, 240 then 59.5
  when 60, 160, 239 then 420
  when 61, 161, 238 then :arm61
  when 62, 162, 237 then "arm 62"
  when 63, 163, 236 then n + 63
  when 64, 164, 235 then 64.5
  when 65, 165, 234 then 455
  when 66, 166, 233 then :arm66
  when 67, 167, 232 then "arm 67"
  when 68, 168, 231 then n + 68
  when 69, 169, 230 then 69.5
  when 70, 170, 229 then 490
  when 71, 171, 228 then :arm71
  when 72, 172, 227 then "arm 72"
  when 73, 173, 226 then n + 73
  when 74, 174, 225 then 74.5
  when 75, 175, 224 then 525
  when 76, 176, 223 then :arm76
  when 77, 177, 222 then "arm 77"
  when 78, 178, 221 then n + 78
  when 79, 179, 220 then 79.5
  when 80, 180, 219 then 560
  when 81, 181, 218 then :arm81
  when 82, 182, 217 then "arm 82"
  when 83, 183, 216 then n + 83
  when 84, 184, 215 then 84.5
  when 85, 185, 214 then 595
  when 86, 186, 213 then :arm86
  when 87, 187, 212 then "arm 87"
  when 88, 188, 211 then n + 88
  when 89, 189, 210 then 89.5
  when 90, 190, 209 then 630
  when 91, 191, 208 then :arm91
  when 92, 192, 207 then "arm 92"
  when 93, 193, 206 then n + 93
  when 94, 194, 205 then 94.5
  when 95, 195, 204 then 665
  when 96, 196, 203 then :arm96
  when 97, 197, 202 then "arm 97"
  when 98, 198, 201 then n + 98
  when 99, 199, 200 then 99.5
  else :none
  end
end

def long_array(x)
  [
    x + 0, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9,
    x + 10, x + 11, x + 12, x + 13, x + 14, x + 15, x + 16, x + 17, x + 18, x + 19,
    x + 20, x + 21, x + 22, x + 23, x + 24, x + 25, x + 26, x + 27, x + 28, x + 29,
    x + 30, x + 31, x + 32, x + 33, x + 34, x + 35, x + 36, x + 37, x + 38, x + 39,
    x + 40, x + 41, x + 42, x + 43, x + 44, x + 45, x + 46, x + 47, x + 48, x + 49,
    x + 50, x + 51, x + 52, x + 53, x + 54, x + 55, x + 56, x + 57, x + 58, x + 59,
    x + 60, x + 61, x + 62, x + 63, x + 64, x + 65, x + 66, x + 67, x + 68, x + 69,
    x + 70, x + 71, x + 72, x + 73, x + 74, x + 75, x + 76, x + 77, x + 78, x + 79,
    x + 80, x + 81, x + 82, x + 83, x + 84, x + 85, x + 86, x + 87, x + 88, x + 89,
    x + 90, x + 91, x + 92, x + 93, x + 94, x + 95, x + 96, x + 97, x + 98, x + 99,
    x + 100, x + 101, x + 102, x + 103, x + 104, x + 105, x + 106, x + 107, x + 108, x + 109,
    x + 110, x + 111, x + 112, x + 113, x + 114, x + 115, x + 116, x + 117, x + 118, x + 119,
    x + 120, x + 121, x + 122, x + 123, x + 124, x + 125, x + 126, x + 127, x + 128, x + 129,
    x + 130, x + 131, x + 132, x + 133, x + 134, x + 135, x + 136, x + 137, x + 138, x + 139,
    x + 140, x + 141, x + 142, x + 143, x + 144, x + 145, x + 146, x + 147, x + 148, x + 149,
    x + 150, x + 151, x + 152, x + 153, x + 154, x + 155, x + 156, x + 157, x + 158, x + 159,
    x + 160, x + 161, x + 162, x + 163, x + 164, x + 165, x + 166, x + 167, x + 168, x + 169,
    x + 170, x + 171, x + 172, x + 173, x + 174, x + 175, x + 176, x + 177, x + 178, x + 179,
    x + 180, x + 181, x + 182, x + 183, x + 184, x + 185, x + 186, x + 187, x + 188, x + 189,
    x + 190, x + 191, x + 192, x + 193, x + 194, x + 195, x + 196, x + 197, x + 198, x + 199,
    x + 200, x + 201, x + 202, x + 203, x + 204, x + 205, x + 206, x + 207, x + 208, x + 209,
    x + 210, x + 211, x + 212, x + 213, x + 214, x + 215, x + 216, x + 217, x + 218, x + 219,
    x + 220, x + 221, x + 222, x + 223, x + 224, x + 225, x + 226, x + 227, x + 228, x + 229,
    x + 230, x + 231, x + 232, x + 233, x + 234, x + 235, x + 236, x + 237, x + 238, x + 239,
    x + 240, x + 241, x + 242, x + 243, x + 244, x + 245, x + 246, x + 247, x + 248, x + 249,
    x + 250, x + 251, x + 252, x + 253, x + 254, x + 255, x + 256, x + 257, x + 258, x + 259,
    x + 260, x + 261, x + 262, x + 263, x + 264, x + 265, x + 266, x + 267, x + 268, x + 269,
    x + 270, x + 271, x + 272, x + 273, x + 274, x + 275, x + 276, x + 277, x + 278, x + 279,
    x + 280, x + 281, x + 282, x + 283, x + 284, x + 285, x + 286, x + 287, x + 288, x + 289,
    x + 290, x + 291, x + 292, x + 293, x + 294, x + 295, x + 296, x + 297, x + 298, x + 299,
  ]
end

check("every value") { (-2..302).map { |n| classify(n) } }
check("other types") { [0.0, 150.0, 150.5, "1", nil, 1 << 62].map { |n| classify(n) } }
check("long array") { [long_array(0), long_array(0.5).last(3)] }
